"""A course as the files of a course folder, which `read_course` reads back as the same course."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from notions.course.content import Course, Reading
from notions.course.question import TYPED_KINDS, Question, Step
from notions.errors import Refused
from notions.formats.folder.escaping import NO_CYCLE, UNFINISHED, file_stem, guarded
from notions.formats.folder.passages import headed_tables
from notions.formats.folder.question_file import read_question
from notions.formats.folder.ruling_table import RULING_COLUMNS, ruling_rows
from notions.formats.folder.verbatim_question import verbatim_table
from notions.formats.question_rules import faults_of
from notions.formats.text.markdown import images_of, media_shown, text_faults
from notions.plain import converter

_CONTROL = re.compile(r"[\0-\x09\x0b-\x1f\x7f]")


def folder_files(course: Course) -> dict[str, bytes]:
    """The files' contents, by path within the folder."""
    if not course.chapters:
        raise Refused("The course has no chapters yet, so there is nothing to export.")
    files = {"course.toml": _header(course), "chapters.csv": _chapters(course), "notions.csv": _notions(course)}
    if rulings := list(ruling_rows(course.chapters)):
        files["rulings.csv"] = _csv(RULING_COLUMNS, rulings)
    for chapter, questions in course.questions_by_chapter().items():
        if questions:
            headed = headed_tables([_table(question, course) for question in questions])
            tables = (f"[[{heading}]]\n{_pairs(table)}" for heading, table in headed)
            files[f"questions/{file_stem(chapter)}.toml"] = "\n".join(tables)
    for chapter, reading in course.readings.items():
        files |= {f"lessons/{file_stem(chapter)}/{name}": text for name, text in _pages(reading, course)}
    media = {f"media/{name}": data for name, data in course.media.items()}
    return {name: text.encode() for name, text in files.items()} | media


def _header(course: Course) -> str:
    spare = course.media.keys() - media_shown(course) - {course.font}
    header = {"title": course.title, "language": course.language, "font": course.font, "spare_images": sorted(spare)}
    header |= {"licence": course.licence, "credits": course.credits}
    settings = converter.unstructure(course.settings)
    return _pairs(_given(header)) + (f"\n[settings]\n{_pairs(settings)}" if settings else "")


def _chapters(course: Course) -> str:
    no_cycle = NO_CYCLE if any(chapter.cycle for chapter in course.chapters) else ""
    return _csv(
        ("chapter", "title", "grade", "prerequisites", "expected", "cycle"),
        (
            (
                *map(guarded, (c.id, c.title, str(c.grade))),
                *map(_tags, (c.prerequisites, c.expected)),
                guarded(c.cycle) or no_cycle,
            )
            for c in course.chapters
        ),
    )


def _tags(notions: Sequence[str]) -> str:
    for notion in notions:
        if ";" in notion:
            raise Refused(f"chapters.csv cannot name the notion “{notion}”, since “;” splits its lists. Rename it.")
    return ";".join(map(guarded, notions))


def _notions(course: Course) -> str:
    rows = (map(guarded, (n.id, n.title, n.unit, n.area)) for n in course.notions)
    return _csv(("notion", "title", "unit", "area"), rows)


def _csv(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    written = text.getvalue()
    return written if written.isascii() else f"\ufeff{written}"  # without the mark, Excel misreads UTF-8


def _pages(reading: Reading, course: Course) -> Iterator[tuple[str, str]]:
    for name, text in (*enumerate(reading.lessons, 1), ("essential", reading.essential)):
        if text:
            yield f"{name}{'.md' if _can_be_shown(text, course) else UNFINISHED}", f"{text}\n"


def _can_be_shown(text: str, course: Course) -> bool:
    return not text_faults(text) and all(name in course.media for name in images_of(text))


def _table(question: Question, course: Course) -> dict[str, Any]:
    """The short form that people write, wherever it reads back as this very question."""
    unfinished = bool(faults_of(question)) or not all(_can_be_shown(text, course) for text in question.texts)
    if not unfinished:
        for shuffle in ({}, {"shuffle": False}, {"shuffle": True}):
            table = _short_form(question) | shuffle
            with suppress(Refused):
                if read_question(table, question.chapter, course.language) == question:
                    return table
    return verbatim_table(question, unfinished=unfinished)


def _short_form(question: Question) -> dict[str, Any]:
    variables, question = question.variables, question.as_written
    first = {"id": question.id, "kind": question.kind != "single" and question.kind, "variables": variables}
    first |= {"text": question.text}
    first |= {"passage": question.passage, "after": question.after}
    marking = question.marking
    last = {
        "tolerance": question.tolerance,
        "form": marking.form,
        "unit": marking.unit,
        "unit_required": marking.unit_required,
        "explanation": question.explanation,
        "difficulty": question.difficulty != "medium" and question.difficulty,
        "notions": list(question.notions),
        "reserved": question.reserved,
        "sealed": question.sealed,
        "hints": list(question.hints),
        "steps": [_step(step) for step in question.steps],
    }
    return _given(first) | _key(question) | ({} if marking.case is None else {"case": marking.case}) | _given(last)


def _step(step: Step) -> dict[str, Any]:
    if not step.question:
        return {"text": step.text}
    return _short_form(step.question) | ({"shuffle": False} if step.question.order == "written" else {})


def _key(question: Question) -> dict[str, Any]:
    choices = question.choices
    if question.kind == "gaps":
        return {"gaps": [_gap(gap) for gap in question.gaps]}
    if question.kind == "ordering":
        return {"items": [choice.text for choice in choices]}
    if question.kind == "card":
        return {"back": choices[0].text}
    if question.kind == "truefalse":
        return {"answer": choices[0].correct}
    if question.kind == "matching":
        return {"pairs": [{"prompt": choice.text, "match": choice.match} for choice in choices]}
    if question.kind in TYPED_KINDS:
        answers = [_number(choice.text) if question.kind == "numeric" else choice.text for choice in choices]
        return {"answer": answers if len(answers) > 1 else answers[0]}
    return {"choices": [_given({"text": c.text, "correct": c.correct, "feedback": c.feedback}) for c in choices]}


def _gap(gap: Question) -> dict[str, Any]:
    table = {name: value for name, value in _short_form(gap).items() if name not in ("id", "text")}
    return table if gap.order == "shuffled" else table | {"shuffle": False}


def _number(text: str) -> str | float:
    """As a TOML number where possible, since that reads the same in every language."""
    if not re.fullmatch(r"-?[0-9]{1,15}(\.[0-9]{1,15})?", text):
        return text
    return float(text) if "." in text else int(text)


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _pairs(table: dict[str, Any]) -> str:
    own = "".join(f"{name} = {_value(value)}\n" for name, value in table.items() if name != "steps")
    return own + "".join(f"\n[[question.steps]]\n{_pairs(step)}" for step in table.get("steps", ()))


def _value(value: object) -> str:
    match value:
        case str():
            return _string(value)
        case dict():
            return "{ " + ", ".join(f"{name} = {_value(each)}" for name, each in value.items()) + " }"
        case [dict(), *_]:
            return "[\n" + "".join(f"  {_value(each)},\n" for each in value) + "]"
        case list() | tuple():
            return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value)


def _string(text: str) -> str:
    """In single quotes where TOML allows it, so that maths keeps its single backslashes."""
    if _CONTROL.search(text) or "'''" in text:
        return json.dumps(text, ensure_ascii=False).replace("\x7f", r"\u007f")
    if "\n" in text:
        return f"'''\n{text}'''"
    return f"'''{text}'''" if "'" in text else f"'{text}'"
