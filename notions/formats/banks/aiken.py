"""Aiken: a question, its lettered choices, and an ANSWER line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from notions.course.question import Choice, Kind, Question
from notions.errors import Refused
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.checking import add_question, skipping
from notions.formats.banks.from_text import from_text

ANSWER = re.compile(r"^[^\S\n]*+(?:correct )?answer[^\S\n]*+[:：](.*)", re.IGNORECASE | re.MULTILINE)
_CHOICE = re.compile(r"\(?([A-Z])[.)]\s*(.*)|\(?([a-z])(?:\)|\.\s)\s*(.*)")
_FEEDBACK = re.compile(r"(?:feedback|explanation)\s*:(.*)", re.IGNORECASE)
_BESIDE = re.compile(r"(?<=\S)(?:\s{2,}+|\t)(?=\(?[A-Za-z][.)]\s)")
_NUMBER = re.compile(r"\d{1,6}[.)]\s+(?=\S)")


@dataclass
class _Written:
    line: int
    stem: list[str] = field(default_factory=list)
    choices: list[tuple[str, list[str]]] = field(default_factory=list)  # each letter with its lines
    answer: str | None = None
    explanation: str = ""
    notes: list[str] = field(default_factory=list)


def read_aiken(text: str) -> QuestionBank:
    bank = QuestionBank()
    questions = list(_questions(text))
    numbered = len(questions) > 1 and all(_NUMBER.match(each.stem[0]) for each in questions if each.stem)
    for written in questions:
        with skipping(bank, where := f"line {written.line}"):
            stem = "\n".join(written.stem)
            stem = _NUMBER.sub("", stem, count=1) if numbered else stem
            keys = _keys(written)
            written.choices.sort()
            choices = tuple(Choice(from_text("\n".join(lines)), letter in keys) for letter, lines in written.choices)
            if merged := _merged_choice(written):
                raise Refused(f"“{merged[:40]}” may be two choices. Put each on a line of its own.")
            kind: Kind = "single" if len(keys) == 1 else "multiple"
            question = Question("", "", kind, from_text(stem), choices, from_text(written.explanation))
            add_question(bank, where, question, written.notes)
    return bank


def _questions(text: str) -> Iterator[_Written]:
    lines: list[tuple[int, str]] = []
    closed: list[_Written] = []
    runs_on = False  # the lines so far follow a FEEDBACK line, with no empty one between
    for number, line in _lines(text):
        if answer := ANSWER.match(line):
            yield from closed
            closed = _split(lines) or [_Written(number)]
            if runs_on and len(closed[0].stem) > 1:
                closed[0].notes.append("Check its text: its first line may be the end of the feedback before it.")
            runs_on = False
            closed[-1].answer, lines = answer[1].strip(), []
        elif closed and not lines and (feedback := _FEEDBACK.match(line)):
            closed[-1].explanation, runs_on = feedback[1], True
        elif runs_on and not line and not any(_lettered(each)[0] for _, each in lines):
            closed[-1].explanation += "".join(f" {each}" for _, each in lines)
            lines, runs_on = [], False
        elif line or lines:
            lines.append((number, line))
    yield from closed
    yield from _split(lines)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Choices that stand side by side, as on a printed paper, each get a line."""
    for number, line in enumerate(map(str.strip, [*re.split(r"\r\n?|\n", text), ""]), 1):
        parts = _BESIDE.split(line) if _lettered(line)[0] else [line]
        letters = [_lettered(part)[0] for part in parts]
        is_row = all(letters) and all(0 < ord(b) - ord(a) < 4 for a, b in pairwise(letters))
        yield from ((number, part) for part in (parts if is_row else [line]))


def _split(lines: list[tuple[int, str]]) -> list[_Written]:
    """The lines before an ANSWER hold one question, or several if the earlier ones lack an ANSWER."""
    if not lines:
        return []
    lettered = [_lettered(line) for _, line in lines]
    # Beside choices in capitals, lines such as "a) …" belong to the stem.
    first = "A" if any(letter == "A" for letter, _ in lettered[1:]) else "a"
    questions = [written := _Written(lines[0][0], [lines[0][1]])]
    since = 0  # where the latest choice began
    for place, ((_, line), (letter, words)) in enumerate(zip(lines, lettered, strict=True)):
        if not place:
            continue
        is_choice = bool(letter) and letter.isupper() == first.isupper() and (letter == first or bool(written.choices))
        if is_choice and letter == first and written.choices:
            if len(written.choices) == 1:  # such as "A. Lincoln said…"
                written.stem += [line for _, line in lines[since:place]]
                written.choices = []
            elif following := _next_question(written, lines[since + 1 : place]):
                questions.append(written := following)
        if is_choice:
            written.choices.append((letter.upper(), [words]))
            since = place
        else:
            (written.choices[-1][1] if written.choices else written.stem).append(line)
    return questions


def _next_question(unfinished: _Written, between: list[tuple[int, str]]) -> _Written | None:
    stem = [(number, line) for number, line in between if line]
    if not stem:
        return None
    following = _Written(stem[0][0], [line for _, line in stem])
    if between[0][1]:
        following.notes.append(f"Check its text: it follows lettered lines from line {unfinished.line} with no ANSWER.")
    return following


def _lettered(line: str) -> tuple[str, str]:
    found = _CHOICE.match(line)
    return (found[1] or found[3], found[2] or found[4] or "") if found else ("", "")


def _keys(written: _Written) -> set[str]:
    letters = [letter for letter, _ in written.choices]
    if written.answer is None:
        raise Refused("it has no ANSWER line, so it has no key.")
    if not letters:
        raise Refused("it has no choices. Start each on its own line, with A. or A).")
    if len(set(letters)) < len(letters):
        raise Refused("two of its choices have the same letter.")
    letter, words = _lettered(written.answer)
    repeats_choice = (letter.upper(), [words]) in [(each, lines[:1]) for each, lines in written.choices]
    keys = {letter.upper()} if repeats_choice else set(re.findall(r"[^\s,;&.()]+", written.answer.upper())) - {"AND"}
    if not keys or not keys <= set(letters):
        raise Refused(f"its ANSWER is “{written.answer[:40]}”, which is not the letter of a choice.")
    return keys


def _merged_choice(written: _Written) -> str:
    """A choice that holds the next letter, which no line begins with."""
    letters = {letter for letter, _ in written.choices}
    lacking = ((chr(ord(letter) + 1), lines[0]) for letter, lines in written.choices)
    return next(
        (text for after, text in lacking if after not in letters and re.search(rf"\S \(?{after}[.)] \S", text)), ""
    )
