"""Checks each question read from a bank, and lists it as found or as skipped."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.bank import Found, QuestionBank, Skipped
from notions.formats.banks.typed_keys import with_best_marking
from notions.formats.cross_references import with_order
from notions.formats.media import named
from notions.formats.question_rules import LONGEST_TEXT, faults_of
from notions.formats.text.markdown import images_of, text_faults
from notions.formats.variants.making import with_variants

MOST_QUESTIONS = 100_000
BLANK = "_____"

_CONTROL = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")


def refuse_too_many(questions: int) -> None:
    if questions > MOST_QUESTIONS:
        raise Refused(f"The file has more than {MOST_QUESTIONS:,} questions. Split it.")


@contextmanager
def skipping(bank: QuestionBank, where: str) -> Iterator[None]:
    """A refusal inside the block lists the question as skipped, and the reading goes on after it."""
    refuse_too_many(len(bank.found) + len(bank.skipped) + 1)
    remarks.taken()
    try:
        yield
    except Refused as error:
        bank.skipped.append(Skipped(where, str(error)))


def add_question(
    bank: QuestionBank,
    where: str,
    question: Question,
    notes: Iterable[str] = (),
    shuffle: bool | None = None,
    variables: str = "",
    language: str = "en",
) -> None:
    """Lists the question as found or as skipped. Its images must be in `bank.media` already.

    `shuffle=False` keeps the choices as written. Another program's "shuffle" is None here, which still leaves
    "all of the above" in its place.
    """
    said = remarks.taken()
    noted = [*notes, *said.notes]
    question = with_best_marking(question)
    if question.gaps:
        question = replace(question, gaps=tuple(_without_faulty_feedback(g, bank.media, noted) for g in question.gaps))
    question = _without_faulty_feedback(_without_repeats(question, noted), bank.media, noted)
    question = with_variants(with_order(question, shuffle), variables, language)
    faults = faults_of(question) or [f for text in question.texts_of_variants for f in faults_of_text(text, bank.media)]
    faults = [*said.faults, *faults]
    noted += question.variation.warnings if question.variation else ()
    if any(_CONTROL.search(choice.text) for each in question.keyed for choice in each.choices) and not faults:
        faults = ["an answer holds a control character."]
    if faults:
        bank.skipped.append(Skipped(where, " Also, ".join(fault.rstrip(".") + "." for fault in dict.fromkeys(faults))))
    else:
        bank.found.append(Found(where, question, tuple(dict.fromkeys(noted))))


def faults_of_text(text: str, media: Mapping[str, bytes]) -> list[str]:
    if len(text) > LONGEST_TEXT:
        return [f"it is longer than {LONGEST_TEXT:,} characters"]
    if _CONTROL.search(text):
        return ["its text holds a control character"]
    return text_faults(text) or [f"{named(n)} is not in the file" for n in images_of(text) if n not in media]


def _without_repeats(question: Question, notes: list[str]) -> Question:
    """A choice written twice is kept once, unless the two disagree about being right."""
    first: dict[tuple[str, bool, str], Choice] = {}
    for choice in question.choices:
        first.setdefault((choice.text, choice.correct, choice.match), choice)
    if len(first) == len(question.choices) or question.kind == "ordering":
        return question
    if question.kind not in TYPED_KINDS:
        if with_order(question).order == "lettered":
            return question  # taking one out would change what "A and C" means
        notes.append("A choice that was written twice is kept once.")
    return replace(question, choices=tuple(first.values()))


def _without_faulty_feedback(question: Question, media: Mapping[str, bytes], notes: list[str]) -> Question:
    """Drops faulty feedback with a note, since the question can be answered without it."""

    def kept(text: str) -> str:
        if text and (faults := faults_of_text(text, media)):
            notes.append(f"Some feedback is left out: {faults[0].rstrip('.')}.")
            return ""
        return text

    said = question.explanation, *question.hints, *(choice.feedback for choice in question.choices)
    if all(kept(text) == text for text in said):
        return question
    choices = tuple(replace(choice, feedback=kept(choice.feedback)) for choice in question.choices)
    hints = tuple(filter(None, map(kept, question.hints)))
    return replace(question, choices=choices, explanation=kept(question.explanation), hints=hints)
