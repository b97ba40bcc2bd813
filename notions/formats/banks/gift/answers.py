"""Splits the text between a GIFT question's braces into answers."""

import re
from dataclasses import dataclass
from itertools import pairwise

from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.moodle_rules import mark_of
from notions.formats.doubts import asked

_MOST_SIGNS = 500
_WEIGHT = re.compile(r"\s*%([-+]?[\d.,]+)%")
_SHARP = re.compile(r"(?<![^\s(,/-])[A-G]#")
_SHARP_READINGS = {"sharp": "A sharp, as in F# minor", "feedback": "The start of the feedback on that answer"}


@dataclass(frozen=True)
class GiftAnswer:
    """One answer, still escaped."""

    sign: str  # "=" or "~"
    mark: float
    text: str
    mask: str
    feedback: str


def written_answers(text: str, mask: str, notes: list[str]) -> list[GiftAnswer]:
    if "{" in mask:
        mask = re.sub(r"\{[^{}]*}", lambda inner: "x" * len(inner[0]), mask)
    signs = [found.start() for found in re.finditer("[=~]", mask)]
    if len(signs) > _MOST_SIGNS:
        raise Refused("it has too many answers.")
    if not signs:
        return [_answer("=", text, mask)]
    if mask[: signs[0]].strip():
        raise Refused(f"“{text[: signs[0]].strip()[:40]}” has neither = nor ~ before it, so the key is not certain.")
    starts = _starts(mask, signs, notes)
    answers = [
        _answer(mask[start], text[start + 1 : end], mask[start + 1 : end])
        for start, end in zip(starts, [*starts[1:], len(mask)], strict=True)
    ]
    if any(answer.mark > 0 for answer in answers):
        return answers
    # With no other key, "~=right" is the way that a cloze question marks one.
    return [
        GiftAnswer("=", 100, a.text[1:], a.mask[1:], a.feedback) if re.match(r"=(?!=)\s*\S", a.mask) else a
        for a in answers
    ]


def _starts(mask: str, signs: list[int], notes: list[str]) -> list[int]:
    """The signs that start an answer. The others are an = or ~ that its author left unescaped."""
    leading = {found.end() - 1 for found in re.finditer(r"(?:\A|\n)[^\S\n]*+[=~]", mask)}
    if len(leading) == len(signs):
        return signs
    if "~" not in mask and mask.count("->") > 1 and not _WEIGHT.match(mask, signs[0] + 1):
        return _pair_starts(mask, signs)
    one_a_line = len(leading) > 1
    tildes = [at for at in signs if mask[at] == "~" and (at in leading or not (one_a_line and _means_about(mask, at)))]
    sure = sorted({*tildes, *leading})
    has_key = any(mask[at] == "=" or re.match(r"\s*%0*[1-9]", mask[at + 1 : at + 12]) for at in sure)
    equals = [at for at in signs if mask[at] == "=" and at not in leading and mask[at - 1] != "~"]
    starts = [at for at in equals if _spacing(mask, at) == (True, False)]
    if one_a_line and has_key and not starts and not any(_means_about(mask, at) for at in signs if mask[at] == "~"):
        return sure
    if one_a_line and has_key:  # "x =2" is text, but HTML wrapped at any width starts its answers mid-line
        starts = [at for at in starts if not tildes or mask[at + 1 : at + 2] == "<"]
    elif not starts:
        # An = spaced like the other answers' signs starts an answer, if no other reading gives a key.
        alike = [at for at in equals if all(_is_spaced_like(mask, at, other) for other in sure)]
        is_only_key = not has_key and len(equals) == 1
        starts = alike if is_only_key or (not tildes and _spacing(mask, signs[0])[1]) else []
    if len(starts) < len(equals) or len(tildes) < mask.count("~"):
        notes.append("An = or ~ inside an answer is read as part of its text. Check the choices and the key.")
    if tildes and len(starts) + has_key > 1 and any(re.search(r"[=~]\s*[a-zA-Z] $", mask[:at][-8:]) for at in starts):
        raise Refused(r"an = may start an answer or be part of one, so the key is not certain. Write \= in the text.")
    return sorted({*sure, *starts})


def _pair_starts(mask: str, signs: list[int]) -> list[int]:
    """Where each pair starts: between two arrows, the = that begins a line, or else the first after a space."""
    arrows = [found.start() for found in re.finditer("->", mask)][:_MOST_SIGNS]
    starts = [signs[0]]
    for left, right in pairwise(arrows):
        for sign in (r"\n[^\S\n]*+=", r"\s=(?=\S)", "="):
            if found := re.search(sign, mask[left:right]):
                starts.append(left + found.end() - 1)
                break
    return starts


def _spacing(mask: str, at: int) -> tuple[bool, bool]:
    return mask[at - 1 : at].isspace(), mask[at + 1 : at + 2].isspace()


def _is_spaced_like(mask: str, at: int, other: int) -> bool:
    if not mask[:other].strip():  # the first sign has only the brace before it
        return _spacing(mask, at)[1] == _spacing(mask, other)[1]
    return _spacing(mask, at) == _spacing(mask, other)


def _means_about(mask: str, at: int) -> bool:
    """Whether this ~ means "about", as in the feedback "it is ~5 km"."""
    before, after = mask[mask.rfind("\n", 0, at) + 1 : at], mask[at + 1 :].partition("\n")[0]
    return "#" in before and "#" not in after and after.lstrip()[:1].isdigit()


def _answer(sign: str, text: str, mask: str) -> GiftAnswer:
    mark = 100.0 if sign == "=" else 0.0
    if weight := _WEIGHT.match(mask):
        mark, text, mask = mark_of(weight[1]), text[weight.end() :], mask[weight.end() :]
    cut = _SHARP.sub(_without_sharp, mask).find("#") if "#" in mask else -1
    if cut < 0:
        return GiftAnswer(sign, mark, text, mask, "")
    return GiftAnswer(sign, mark, text[:cut], mask[:cut], text[cut + 1 :])


def _without_sharp(found: re.Match[str]) -> str:
    """After a note's letter, a # may be a sharp. It is one where no feedback follows, as in C# alone."""
    rest = found.string[found.end() :]
    if rest.strip()[:1] not in ("", "#"):
        if "#" in _SHARP.sub("", found.string[: found.start()]):  # within the feedback
            return found[0]
        looks_sharp = re.match(r"[ ,/-]*+(?:[a-z\d)]|[A-G]\b|M(?:aj|in)or)", rest) or "#" in _SHARP.sub("", rest)
        sample, likely = found.string.strip()[:40], "sharp" if looks_sharp else "feedback"
        name = "sharps" if looks_sharp else "feedback-after-letters"
        reading = asked(name, f"What is the # in “{sample}”?", _SHARP_READINGS, likely)
        remarks.note(
            f"The # after {found[0][0]} is read as {'a sharp' if reading == 'sharp' else 'starting feedback'}."
        )
        if reading == "feedback":
            return found[0]
    return "xx"
