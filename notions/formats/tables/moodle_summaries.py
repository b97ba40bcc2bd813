"""Matches the plain-text summaries in Moodle's reports, which have no ids, to questions and responses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from notions.course.grading import Response, is_correct
from notions.course.question import TYPED_KINDS, Question
from notions.errors import Refused
from notions.plain import folded

Parts = tuple[str, ...]

_MOST_SPLITS = 60
_TRUTHS = {"true": True, "vrai": True, "false": False, "faux": False}
_IMAGE = re.compile(r"!\[([^][]*)]\([^()]*\)")
_LAYOUT = re.compile(r"^[ \t]*(?:[-*>#]+ |\d+\. |[-|: ]{5,}$|```\w*$)", re.MULTILINE)
# Markdown's marks and Moodle's. A star between numbers is a product, and brackets and signs all count.
_MARKS = re.compile(r"\\[()\[\]]|\\text\b|\[(?:image)?]|\^(?=\{)|[\\$_`|{}]|(?<![\d )])\*+|\*+(?![\d (])|\*\*+")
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
            is_listed = question.kind not in (*TYPED_KINDS, "truefalse")
            parts = _parts(choice.text for choice in question.choices) if is_listed else ()
            self._by_text[bare(question.text), parts].append(question)
            if question.kind == "truefalse":  # in Moodle it may have been a choice between two words
                self._by_text[bare(question.text), ("false", "true")].append(question)
        self._stems = {stem for stem, _ in self._by_text}

    def find(self, summary: str, right_answer: str) -> Question:
        """The one question with this text, these choices and this key. Raises `Refused` otherwise."""
        alike = [question for key in self._readings(summary) for question in self._by_text.get(key, ())]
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
        response = (text,) if question.kind in TYPED_KINDS else _picked(question, text)
        return response, is_correct(question, response, self._language)

    def _has_key(self, question: Question, right_answer: str) -> bool:
        try:
            return self.marked(question, right_answer)[1]
        except Refused:
            return False

    def _readings(self, summary: str) -> Iterator[tuple[str, Parts]]:
        """`stem`, `stem: a; b` or `stem {a; b} -> {x; y}`. Any colon or brace may be the one that ends the stem."""
        yield (whole := bare(summary)), ()
        for text, mark in ((summary, ":"), (summary.rpartition("} -> {")[0], " {")):
            for place in [found.start() for found in re.finditer(re.escape(mark), text)][-_MOST_SPLITS:]:
                if (stem := bare(text[:place])) in self._stems and stem != whole:
                    yield stem, _parts([text[place + len(mark) :]])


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
