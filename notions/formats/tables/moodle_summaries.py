"""Matches the plain-text summaries in Moodle's reports, which have no ids, to questions and responses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from notions.course.grading import Response, is_correct
from notions.course.question import TYPED_KINDS, Question
from notions.errors import Refused
from notions.formats.banks.checking import BLANK
from notions.plain import folded

Parts = tuple[str, ...]

_MOST_SPLITS = 60
_TRUTHS = {"true": True, "vrai": True, "false": False, "faux": False}
_IMAGE = re.compile(r"!\[([^][]*)]\([^()]*\)")
_LAYOUT = re.compile(r"^[ \t]*(?:[-*>#]+ |\d+\. |[-|: ]{5,}$|```\w*$)|\t\* ", re.MULTILINE)
# Markdown's marks and Moodle's. A star between numbers is a product, and brackets and signs all count.
_MARKS = re.compile(r"\\[()\[\]]|\\text\b|\[(?:image)?]|\^(?=\{)|[\\$_`|{}]|(?<![\d )])\*+|\*+(?![\d (])|\*\*+")
_NUMBERED = re.compile(r"\[\[\d+]]")
_OFFERED = re.compile(r";\s*\[\[\d+]] -> \{.*|\[\[\d+]]|\{[^{};]*+;[^{}]*+}", re.DOTALL)  # where a gap lists its words
_PART = re.compile(r"(?:^|;\s*)(?:part|partie) \d+\s?:\s*")
_HAS_GAPS = ("", "gaps")
_SPACE = re.compile(r"(?<!\d) +| +(?!\d)")


def bare(text: str) -> str:
    """A form in which Markdown and Moodle's plain text (which writes bold in capitals) compare equal."""
    text = folded(_LAYOUT.sub("", _IMAGE.sub(r"[\1]", text.strip().replace("\\*", "*"))))
    return _SPACE.sub("", " ".join(_MARKS.sub(" ", text).split()))


def _parts(texts: Iterable[str]) -> Parts:
    """Split at semicolons and sorted: Moodle joins choices with them, in the order that the student saw."""
    return tuple(sorted(part for text in texts for part in map(bare, text.split(";"))))


class QuestionFinder:
    def __init__(self, questions: Iterable[Question], language: str) -> None:
        self._language = language
        self._by_text: dict[tuple[str, Parts], list[Question]] = defaultdict(list)
        for question in questions:
            if question.gaps or (question.kind == "single" and BLANK in question.text):
                self._by_text[bare(_NUMBERED.sub(" ", question.text)), _HAS_GAPS].append(question)
            is_listed = question.kind not in (*TYPED_KINDS, "truefalse", "ordering")
            parts = _parts(choice.text for choice in question.choices) if is_listed else ()
            self._by_text[bare(question.text), parts].append(question)
            if question.kind == "truefalse":  # in Moodle it may have been a choice between two words
                self._by_text[bare(question.text), ("false", "true")].append(question)
        self._stems = {stem for stem, _ in self._by_text}

    def find(self, summary: str, right_answer: str) -> Question:
        """The one question with this text, these choices and this key. Raises `Refused` otherwise."""
        alike = list({q.id: q for key in self._readings(summary) for q in self._by_text.get(key, ())}.values())
        if not alike:
            raise Refused("the course has no question with this text and these choices.")
        same = [question for question in alike if not right_answer or self._has_key(question, right_answer)]
        names = ", ".join(question.id for question in (same or alike)[:5])
        if not same:
            raise Refused(f"it reads like {names}, but Moodle's right answer is “{right_answer[:40]}”.")
        if len(same) > 1:
            raise Refused(f"it could be any of {names}.")
        return same[0]

    def marked(self, question: Question, text: str) -> tuple[Response | None, bool]:
        """The raw response, where the text tells it, and its verdict."""
        if question.kind == "matching":
            return None, _parts([text]) == _parts(f"{pair.text} -> {pair.match}" for pair in question.choices)
        response = _response(question, text)
        return response, is_correct(question, response, self._language)

    def _has_key(self, question: Question, right_answer: str) -> bool:
        try:
            return self.marked(question, right_answer)[1]
        except Refused:
            return False

    def _readings(self, summary: str) -> Iterator[tuple[str, Parts]]:
        """`stem`, `stem: a; b` or `stem {a; b} -> {x; y}`. Any colon or brace may be the one that ends the stem."""
        yield (whole := bare(summary)), ()
        if BLANK in summary or _OFFERED.search(summary):
            yield bare(_OFFERED.sub(" ", summary)), _HAS_GAPS
        for text, mark in ((summary, ":"), (summary.rpartition("} -> {")[0], " {")):
            for place in [found.start() for found in re.finditer(re.escape(mark), text)][-_MOST_SPLITS:]:
                if (stem := bare(text[:place])) in self._stems and stem != whole:
                    yield stem, _parts([text[place + len(mark) :]])


def _response(question: Question, text: str) -> Response:
    """Moodle writes what filled the gaps as `part 1: a; part 2: b`, or as `{a} {b}`."""
    filled = _PART.split(text)[1:] if _PART.match(text) else text[1:-1].split("} {") if question.gaps else [text]
    if question.kind == "ordering":
        ids = {bare(item.text): item.id for item in question.choices}
        if sorted(said := [bare(item) for item in text.split(";")]) != sorted(ids):
            raise Refused(f"the response “{text[:40]}” does not tell the order of its items.")
        return tuple(ids[item] for item in said)
    if len(filled) != len(question.keyed):
        raise Refused(f"the response “{text[:40]}” does not fit its gaps.")
    return tuple(
        each
        for gap, given in zip(question.keyed, filled, strict=True)
        for each in ((given,) if gap.kind in TYPED_KINDS or not given else _picked(gap, given))
    )


def _picked(question: Question, text: str) -> Response:
    if question.kind == "truefalse" and bare(text) in _TRUTHS:
        text = str(_TRUTHS[bare(text)])
    said = Counter(_parts([text]))
    offered = [(choice, Counter(_parts([choice.text]))) for choice in question.choices]
    fits = [(choice, parts) for choice, parts in offered if parts <= said]
    if question.kind != "multiple":
        fits = [(choice, parts) for choice, parts in fits if parts == said]
    if sum((parts for _, parts in fits), Counter()) != said:
        raise Refused(f"the response “{text[:40]}” does not tell which of its choices was picked.")
    return tuple(choice.id for choice, _ in fits)
