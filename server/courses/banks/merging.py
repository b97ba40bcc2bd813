"""Takes from a corrected file only what was corrected in it, so that work done in the studio stays."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

from notions.course.question import TYPED_KINDS, Choice, Question
from notions.formats.banks.to_moodle import moodle_html, moodle_key
from notions.formats.banks.typed_keys import with_best_marking

_PARTS = {
    "text": "wording",
    "passage": "passage",
    "after": "place in its problem",
    "explanation": "explanation",
    "hints": "hints",
    "steps": "worked steps",
    "difficulty": "difficulty",
    "notions": "notions",
    "reserved": "use in tests",
    "sealed": "seal",
    "order": "order of choices",
}
_BLANK = Question("", "", "single", "", ())


def merged(draft: Question, was: Question, now: Question) -> tuple[Question, list[str]]:
    """Applies to `draft` what changed in the file between `was` and `now`. The id and chapter stay the draft's.

    Also returns the parts that were changed in both the file and the studio. For those, the file wins.
    """
    if was == now:
        return draft, []
    changed = {part: getattr(now, part) for part in _PARTS if getattr(now, part) != getattr(was, part)}
    clashes = [_PARTS[part] for part in changed if getattr(draft, part) not in (getattr(was, part), changed[part])]
    keyed = draft if _key(now) == _key(was) else now
    if keyed is now and _key(draft) not in (_key(was), _key(now)):
        clashes.append("choices and key")
    if _key(now) == _key(draft) and _listed(now) != _listed(was):
        keyed = now
    choices = tuple(_with_details(place, keyed, draft, was, now) for place in range(len(keyed.choices)))
    ours, earlier = ({choice.text: choice.feedback for choice in each.choices} for each in (draft, was))
    if any(ours.get(c.text, c.feedback) not in (c.feedback, earlier.get(c.text, "")) for c in choices):
        clashes.append("feedback")
    gaps = now.gaps if now.gaps != was.gaps else keyed.gaps
    clashes += ["gaps"] * (draft.gaps not in (was.gaps, gaps) and "choices and key" not in clashes)
    marked = replace(draft, kind=keyed.kind, tolerance=keyed.tolerance, marking=keyed.marking)
    return replace(marked, choices=choices, gaps=gaps, **changed), clashes


def filled_in(now: Question, known: Question) -> Question:
    """Fills the blanks of `now` from `known`, since a file in another format may have no way to give them."""
    pinned = {choice.text for choice in known.choices if choice.pinned}
    if pinned and now.order == "written":  # the nearest that other programs have to one choice that keeps its place
        now = replace(now, order=known.order)
    if now.kind == known.kind and now.marking == _BLANK.marking:
        now = replace(now, marking=known.marking)
    feedback = {choice.text: choice.feedback for choice in known.choices}
    choices = tuple(
        replace(c, feedback=c.feedback or feedback[c.text], pinned=c.text in pinned) if c.text in feedback else c
        for c in now.choices
    )
    unsaid = {part: getattr(known, part) for part in _PARTS if getattr(now, part) == getattr(_BLANK, part)}
    gaps = tuple(map(filled_in, now.gaps, known.gaps)) if len(now.gaps) == len(known.gaps) else now.gaps
    return replace(now, choices=choices, gaps=gaps, **unsaid)


def differences(before: Question, after: Question) -> list[str]:
    """The parts in which two versions differ, in a teacher's words."""
    parts = [words for part, words in _PARTS.items() if getattr(before, part) != getattr(after, part)]
    if _key(before) != _key(after):
        same_choices = {c.text for c in before.choices} == {c.text for c in after.choices}
        parts.append("key" if same_choices or after.kind in TYPED_KINDS else "choices")
    elif _listed(before) != _listed(after):
        parts.append("order of choices")
    elif [c.feedback for c in before.choices] != [c.feedback for c in after.choices]:
        parts.append("feedback")
    elif before.gaps != after.gaps:
        parts.append("gaps")
    elif before.choices != after.choices:
        parts.append("order of choices")
    parts += ["variables"] * (before.variables != after.variables)
    return list(dict.fromkeys(parts + ["chapter"] * (before.chapter != after.chapter)))


def _key(question: Question) -> object:
    listed = _listed(question) if question.kind == "ordering" else sorted(_listed(question))
    return question.kind, listed, question.tolerance, question.marking, list(map(_key, question.gaps))


def _listed(question: Question) -> list[tuple[str, bool, str]]:
    return [(choice.text, choice.correct, choice.match) for choice in question.choices]


def _with_details(place: int, keyed: Question, draft: Question, was: Question, now: Question) -> Choice:
    ours, earlier, theirs = (_counterpart(place, keyed, each) for each in (draft, was, now))
    details: dict[str, Any] = {}
    for part in "feedback", "pinned":
        corrected = theirs and (not earlier or getattr(theirs, part) != getattr(earlier, part))
        details[part] = getattr(theirs if corrected or not ours else ours, part)
    return replace(keyed.choices[place], **details)


def _counterpart(place: int, keyed: Question, other: Question) -> Choice | None:
    """The choice of `other` with the same text or, failing that, a near one that `keyed` no longer has."""
    by_text = {choice.text: choice for choice in other.choices}
    if (text := keyed.choices[place].text) in by_text:
        return by_text[text]
    gone = by_text.keys() - {choice.text for choice in keyed.choices}
    return next((by_text[near] for near in get_close_matches(text, gone, n=1, cutoff=0.75)), None)


def spelt_as(question: Question, known: Question, digests: Mapping[str, str]) -> Question:
    """The question with `known`'s spelling wherever both mean the same, as `_x_` and `*x*` do after an export.

    `digests` are those of the images and recordings by name, since a bank gives the same file another name.
    """
    guessed = with_best_marking(known)
    if guessed != known and _key(guessed) == _key(question):  # the import only guessed how it is best marked
        return replace(question, kind=known.kind, marking=known.marking, choices=known.choices)
    if question.kind != known.kind or _said(question) == _said(known):
        return question
    choices, words = question.choices, partial(_words, digests=digests)
    if len(choices) == len(known.choices):
        choices = tuple(_choice(known, *pair, words) for pair in zip(choices, known.choices, strict=True))
    text, explanation = words(question.text, known.text), words(question.explanation, known.explanation)
    hints = (*map(words, question.hints, known.hints), *question.hints[len(known.hints) :])
    gaps = question.gaps
    if len(gaps) == len(known.gaps):
        gaps = tuple(spelt_as(gap, other, digests) for gap, other in zip(gaps, known.gaps, strict=True))
    passage = words(question.passage, known.passage)
    return replace(
        question, text=text, explanation=explanation, choices=choices, hints=hints, gaps=gaps, passage=passage
    )


def _said(question: Question) -> object:
    return question.text, question.explanation, question.choices, question.hints, question.gaps, question.passage


def _choice(question: Question, choice: Choice, known: Choice, words: Callable[[str, str], str]) -> Choice:
    text = choice.text
    if question.kind == "numeric":
        with suppress(ValueError, ArithmeticError):  # a fraction, or a draft's key that is not a number yet
            text = known.text if "/" in known.text and float(text) == float(moodle_key(question, known.text)) else text
    elif question.kind not in TYPED_KINDS:
        text = words(text, known.text)
    feedback, match = words(choice.feedback, known.feedback), words(choice.match, known.match)
    return replace(choice, text=text, feedback=feedback, match=match)


def _words(text: str, known: str, digests: Mapping[str, str]) -> str:
    def shown(markdown: str) -> str:
        return moodle_html(markdown, lambda name: digests.get(name, name))

    return known if text == known or shown(text) == shown(known) else text
