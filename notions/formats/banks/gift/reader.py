"""GIFT, Moodle's plain-text format."""

import re
from dataclasses import replace
from functools import partial
from itertools import islice

from notions.course.question import Choice, Kind, Question
from notions.errors import Refused
from notions.formats.banks import moodle_rules
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.checking import BLANK, MOST_QUESTIONS, add_question, refuse_too_many, skipping
from notions.formats.banks.gaps import place_of_gap, with_gaps
from notions.formats.banks.gift.answers import GiftAnswer, written_answers
from notions.formats.banks.gift.blocks import TRUE_OR_FALSE, QuestionSource, sources
from notions.formats.banks.gift.signs import unescaped
from notions.formats.banks.passages import Passages
from notions.formats.banks.pictures import Images
from notions.formats.question_rules import true_or_false

_TITLE = re.compile(r"\s*::(.*?)::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)]")
_ORDERING = re.compile(r"\s*>[\w \t]*\n")  # as in {>0 ALL, and then an item on each line
_LABEL = re.compile(r"\[(id|tag):((?:\\]|[^][])+)]")


def read_gift(text: str, language: str = "en") -> QuestionBank:
    bank = QuestionBank()
    images, chapters = Images(bank.media), dict[str, str]()
    passages, category = Passages(bank), ""
    refuse_too_many(len(written := list(islice(sources(text), MOST_QUESTIONS + 1))))
    for source in written:
        if category != (category := source.category):
            passages.end()
        with skipping(bank, where := f"line {source.line}"):
            if source.category not in chapters:
                chapters[source.category] = moodle_rules.chapter_of(source.category)
            texts = moodle_rules.Texts(images)
            reader = _Reader(texts, language)
            if _is_passage(source):
                passages.begin(where, partial(reader.passage, source))
            else:
                add_question(bank, where, reader.question(source, chapters[source.category]), texts.notes)
    passages.end()
    return bank


class _Reader:
    def __init__(self, texts: moodle_rules.Texts, language: str) -> None:
        self._texts = texts
        self._language = language
        self._format = "moodle"  # the stem's, which the answers take unless they name their own
        self._tolerance = 0.0

    def passage(self, source: QuestionSource) -> str:
        title = _TITLE.match(source.mask)
        return self._shown(source.text[title.end() if title else 0 :])

    def question(self, source: QuestionSource, chapter: str) -> Question:
        opens, closes = _braces(source)
        title = _TITLE.match(source.mask, 0, opens)
        name = " ".join(unescaped(source.text[title.start(1) : title.end(1)]).split()) if title else ""
        self._format, before = self._formatted(source.text[title.end() if title else 0 : opens])
        text, mask = source.text[opens + 1 : closes], source.mask[opens + 1 : closes]
        end = len(mask.partition("####")[0])
        kind, choices = self._answers(text[:end], mask[:end])
        stem = _stem(before, unescaped(source.text[closes + 1 :]), kind) if len(source.braces) == 1 else ""
        labels = [(label, words.replace("\\]", "]").strip()) for label, words in _LABEL.findall(source.comments)]
        question = Question(
            id=dict(labels).get("id", name),
            chapter=chapter,
            kind=kind,
            text=self._texts.shown(stem if stem.strip() else name, self._format),
            choices=choices,
            explanation=self._feedback(text[end + 4 :]),
            tolerance=self._tolerance,
        )
        if len(source.braces) > 1:
            question = self._with_gaps(question, source, before)
        return moodle_rules.with_tags(question, (words for label, words in labels if label == "tag"))

    def _with_gaps(self, question: Question, source: QuestionSource, stem: str) -> Question:
        """Moodle allows one set of answers in a question, but authors write more."""
        gaps, ends = [], [*(opens for opens, _ in source.braces[1:]), len(source.text)]
        for number, ((opens, closes), end) in enumerate(zip(source.braces, ends, strict=True), 1):
            mask, self._tolerance = source.mask[opens + 1 : closes].partition("####")[0], 0.0
            kind, choices = self._answers(source.text[opens + 1 : opens + 1 + len(mask)], mask)
            gaps.append(Question("", "", kind, "", choices, tolerance=self._tolerance))
            stem += place_of_gap(number) + unescaped(source.text[closes + 1 : end])
        return with_gaps(question, self._texts.shown(stem, self._format), gaps)

    def _answers(self, text: str, mask: str) -> tuple[Kind, tuple[Choice, ...]]:
        notes = self._texts.notes
        if _ORDERING.match(mask):
            return "ordering", tuple(
                Choice(self._shown(line), True) for line in text.strip().split("\n")[1:] if line.strip()
            )
        if not mask.strip():
            raise Refused(moodle_rules.ESSAY)
        if verdict := TRUE_OR_FALSE.match(mask):
            return "truefalse", self._true_or_false(verdict[1][0] in "Tt", text[verdict.end() :], mask[verdict.end() :])
        if mask.lstrip().startswith("#"):
            start = mask.index("#") + 1
            choices, self._tolerance = moodle_rules.numeric(
                self._numbers(text[start:], mask[start:]), notes, self._language
            )
            return "numeric", choices
        written = written_answers(text, mask, notes)
        if any(answer.sign == "~" for answer in written):
            answers = [
                moodle_rules.MarkedAnswer(self._shown(a.text), a.mark, self._feedback(a.feedback)) for a in written
            ]
            return moodle_rules.picked(answers, notes, single=any(answer.sign == "=" for answer in written))
        if len(written) > 1 and "->" in mask and not re.match(r"\s*=%\d+%", mask):
            return "matching", moodle_rules.matched([self._pair(answer) for answer in written], notes)
        answers = [moodle_rules.MarkedAnswer(self._typed(a.text), a.mark, self._feedback(a.feedback)) for a in written]
        return "short", moodle_rules.typed(answers, notes)

    def _true_or_false(self, key: bool, text: str, mask: str) -> tuple[Choice, ...]:
        """The first feedback is for the wrong answer, and the second for the right one."""
        cut = mask.find("#", 1) if mask.count("#") > 1 else len(mask)
        wrong, right = self._feedback(text[1:cut]), self._feedback(text[cut + 1 :])
        return true_or_false(key, right, wrong) if key else true_or_false(key, wrong, right)

    def _numbers(self, text: str, mask: str) -> list[moodle_rules.MarkedAnswer]:
        if mask.lstrip()[:1] not in ("=", "~"):
            text, mask = f"={text}", f"={mask}"
        answers = []
        for answer in written_answers(text, mask, []):
            value, _, tolerance = unescaped(answer.text).partition(":")
            answers.append(
                moodle_rules.MarkedAnswer(value, answer.mark, self._feedback(answer.feedback), tolerance.strip())
            )
        return answers

    def _pair(self, answer: GiftAnswer) -> tuple[str, str]:
        if (arrow := answer.mask.find("->")) < 0:
            raise Refused(f"“{answer.text.strip()[:40]}” has no -> and no match.")
        if answer.feedback.strip():  # a pair has no feedback, so the # is part of the match
            answer = replace(answer, text=f"{answer.text}#{answer.feedback}")
        return self._shown(answer.text[:arrow]), self._texts.shown(unescaped(answer.text[arrow + 2 :]), "moodle")

    def _formatted(self, text: str) -> tuple[str, str]:
        named = _FORMAT.match(text)
        return (named[1], unescaped(text[named.end() :])) if named else (self._format, unescaped(text))

    def _shown(self, text: str) -> str:
        format, words = self._formatted(text)
        return self._texts.shown(words, format)

    def _feedback(self, text: str) -> str:
        if not text:
            return ""
        format, words = self._formatted(text)
        return self._texts.feedback(words, format)

    def _typed(self, text: str) -> str:
        format, words = self._formatted(text)
        return moodle_rules.to_type(words) if format == "html" else " ".join(words.split())


def _is_passage(source: QuestionSource) -> bool:
    return not source.braces and not re.search(r"\{\s*[=~#]", source.mask)


def _braces(source: QuestionSource) -> tuple[int, int]:
    if re.search(r"\{\s*[=~#]", source.mask[: source.braces[0][0]] if source.braces else source.mask):
        raise Refused("its answers open with { and are never closed with }.")
    return source.braces[0]


def _stem(before: str, after: str, kind: Kind) -> str:
    """Answers in the middle of a sentence leave a blank."""
    if not re.sub("<[^<>]*>", "", after).strip(' \t\n.?!";'):
        ends_sentence = after.strip() in (".", "?", "!") and re.search(r"[\w$=]\s*$", before[-40:])
        if not ends_sentence or kind == "truefalse":
            return before
    return before + after if kind in ("truefalse", "matching") else before + BLANK + after
