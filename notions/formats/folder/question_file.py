"""questions/<chapter>.toml: a `[[question]]` table for each question."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from notions.course.marking import Marking, form_named
from notions.course.question import GAP_TEXT, Choice, Difficulty, Kind, Question, Step, as_gap
from notions.errors import Refused
from notions.formats.cross_references import with_order
from notions.formats.faults import BadFile
from notions.formats.files import read_text
from notions.formats.folder.passages import read_passages
from notions.formats.folder.toml_file import ANY_CASE, Section, parse_toml
from notions.formats.question_rules import (
    LONGEST_TEXT,
    MOST_CHOICES,
    MOST_GAPS,
    MOST_STEPS,
    exact_number,
    faults_of,
    true_or_false,
)
from notions.formats.variants.making import templates_in, with_variants
from notions.formats.variants.templates import HOLE

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Words = Annotated[Text, Field(min_length=1)]

_KEY_FIELDS: dict[Kind, str] = {
    "single": "choices",
    "multiple": "choices",
    "truefalse": "answer",
    "numeric": "answer",
    "short": "answer",
    "expression": "answer",
    "matching": "pairs",
    "gaps": "gaps",
    "ordering": "items",
    "card": "back",
}
_NOT_IN_A_STEP = ("id", "difficulty", "notions", "reserved", "sealed", "passage", "after", "steps", "variables")
_NOT_IN_A_GAP = (*_NOT_IN_A_STEP, "text", "explanation", "gaps", "hints")


class _Choice(Section):
    text: Words
    correct: bool = False
    feedback: Text = ""


class _Pair(Section):
    prompt: Words
    match: Words


class _Question(Section):
    id: Words
    kind: Annotated[Kind, ANY_CASE] = "single"
    text: Words
    choices: list[_Choice] | None = Field(None, min_length=2, max_length=MOST_CHOICES)
    pairs: list[_Pair] | None = Field(None, min_length=2, max_length=MOST_CHOICES)
    gaps: list[dict[str, Any]] | None = Field(None, min_length=1, max_length=MOST_GAPS)
    items: list[Words] | None = None
    back: Words | None = None
    passage: Text = ""
    after: str = ""
    answer: Any = None
    tolerance: float = Field(0.0, ge=0, allow_inf_nan=False)
    form: Text = ""
    unit: Text = ""
    unit_required: bool = False
    case: bool | None = None
    explanation: Text = ""
    difficulty: Annotated[Difficulty, ANY_CASE] = "medium"
    notions: list[str] = []
    reserved: bool = False
    sealed: bool = False
    shuffle: bool | None = None
    variables: Text = ""
    hints: list[Words] = []
    steps: list[Any] = Field([], max_length=MOST_STEPS)


def question_tables(path: Path) -> Iterator[tuple[str, object, dict[str, str]]]:
    """Each question's place, its table for `read_question`, and the passages that it may name."""
    text = read_text(path)
    document = parse_toml(text, path)
    tables, passages = document.pop("question", []), read_passages(document.pop("passage", []))
    if document or not isinstance(tables, list):
        raise BadFile(
            f"{path}: “{next(iter(document), 'question')}” is out of place. Start each question with [[question]]."
        )
    lines = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[\s*question\s*]]", line)]
    for number, table in enumerate(tables, 1):
        yield (
            f"{path}, line {lines[number - 1]}" if len(lines) == len(tables) else f"{path}, question {number}",
            table,
            passages,
        )


def read_question(table: object, chapter: str, language: str) -> Question:
    source = _Question.read(table)
    needed = _KEY_FIELDS[source.kind]
    if [name for name in dict.fromkeys(_KEY_FIELDS.values()) if getattr(source, name) is not None] != [needed]:
        raise Refused(f"a question of kind “{source.kind}” gives its key in “{needed}”, and only there.")
    question = Question(
        id=source.id,
        chapter=chapter,
        kind=source.kind,
        text=source.text,
        choices=tuple(_choices(source, language)),
        explanation=source.explanation,
        tolerance=source.tolerance,
        marking=Marking(form_named(source.form), source.unit, source.unit_required, source.case),
        difficulty=source.difficulty,
        notions=tuple(source.notions),
        reserved=source.reserved,
        sealed=source.sealed,
        gaps=tuple(_gap(number, gap, language) for number, gap in enumerate(source.gaps or (), 1)),
        passage=source.passage,
        after=source.after,
        hints=tuple(source.hints),
        steps=tuple(_step(table, number, language) for number, table in enumerate(source.steps, 1)),
    )
    question = with_variants(with_order(question, source.shuffle), source.variables, language)
    if chapter or not any(templates_in(question)):  # a gap or a step with formulas is checked in its question
        _check(question)
    if source.shuffle is not None and needed != "choices":
        raise Refused("it has “shuffle”, which only a question with choices uses.")
    return question


def _gap(number: int, table: dict[str, Any], language: str) -> Question:
    """A gap gives its key as a question does. Its kind may be left to the key."""
    answer = table.get("answer")
    first = answer[0] if isinstance(answer, list) and answer else answer
    kind = (
        "single"
        if answer is None
        else "numeric"
        if type(first) in (int, float) or HOLE.fullmatch(str(first))
        else "short"
    )
    try:
        if stray := next((name for name in _NOT_IN_A_GAP if name in table), None):
            raise Refused(f"“{stray}” belongs to the whole question.")
        return as_gap(read_question({"id": "gap", "text": GAP_TEXT, "kind": kind} | table, "", language))
    except Refused as error:
        raise Refused(f"in gap {number}, {error}") from None


def _step(table: object, number: int, language: str) -> Step:
    """A step is its text, or a table that is written like a question's."""
    table = table if isinstance(table, dict) else {"text": table}
    try:
        if misplaced := [name for name in _NOT_IN_A_STEP if name in table]:
            raise Refused(f"“{misplaced[0]}” belongs to the whole question. Put it above the first step.")
        named = table | {"id": "step"}
        if table.keys() <= {"text"}:
            return Step(_Question.read(named).text)
        return Step.asking(read_question(named, "", language))
    except Refused as error:
        raise Refused(f"in step {number}, {error}") from None


def _choices(source: _Question, language: str) -> list[Choice]:
    if source.kind in ("gaps", "ordering", "card"):
        return [Choice(text, correct=True) for text in source.items or filter(None, [source.back])]
    if source.choices:
        return [Choice(choice.text, choice.correct, choice.feedback) for choice in source.choices]
    if source.pairs:
        return [Choice(pair.prompt, correct=True, match=pair.match) for pair in source.pairs]
    if source.kind == "truefalse":
        if not isinstance(source.answer, bool):
            raise Refused("the answer must be true or false, without quotation marks.")
        return list(true_or_false(source.answer))
    answers = source.answer if isinstance(source.answer, list) else [source.answer]
    if not all(type(answer) in (str, int, float) and str(answer).strip() for answer in answers):
        raise Refused("the answer must be a text or a number, or a list of them.")
    if source.kind == "numeric":
        answers = [exact_number(answer, language) for answer in answers]
    return [Choice(answer, correct=True) for answer in dict.fromkeys(str(answer).strip() for answer in answers)]


def _check(question: Question) -> None:
    if faults := faults_of(question):
        raise Refused(faults[0])
    for text in (*question.texts, *(key.text for key in question.choices if question.kind == "expression")):
        # In "double quotes" TOML turns \frac, \times, \beta and \right into control characters.
        if re.search(r"[\0-\x08\x0b-\x1f]|\t(?:imes|ext|heta|an|o|frac|riangle)\b|\n(?:eq|otin)\b", text):
            raise Refused("a backslash was read as a control character. Put text with maths in 'single quotes'.")
