"""Commands that bring files into a course, and take its draft out as files."""

import time
from dataclasses import asdict
from pathlib import Path

import click

from notions.errors import Refused
from server.infra.wording import counted
from server.run.cli.command import FILE, GRADE, PATH, Outcome, progress, reporting
from server.run.cli.doubts import naming_doubts


@reporting("import")
@click.argument("path", type=PATH)
@click.option("--course", required=True, help="The course's short name, such as maths. A new name makes a course.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@click.option("--chapter", default="", help="The id or title of the chapter for questions that have no category.")
@click.option("--grade", type=GRADE, help="The grade of a bank's new chapters.")
@click.option("--language", default="", help="Of a new course, such as fr. It decides what 1,500 means.  [default: en]")
@click.option("--column", "columns", multiple=True, metavar="HEADING=FIELD", help="What a table's column holds.")
@click.option("--corrects", metavar="NAME", help="The earlier file that this one corrects, if it is not recognised.")
@click.option("--as-new", is_flag=True, help="This file corrects no earlier one, however alike they are.")
@click.option("--retire-missing", is_flag=True, help="Retire the questions that a corrected file no longer has.")
@click.option("--bring-back", is_flag=True, help="Bring back the file's questions that were retired in the studio.")
@naming_doubts
def import_(
    path: Path,
    course: str,
    dry_run: bool,
    chapter: str,
    grade: int | None,
    language: str,
    columns: tuple[str, ...],
    corrects: str | None,
    as_new: bool,
    retire_missing: bool,
    bring_back: bool,
) -> Outcome:
    """Read a course folder, a chapter table, a question bank, a book, a deck, terms or notes into a course's draft."""
    from server.courses import import_summary, importing
    from server.courses.drafts import slug_of
    from server.courses.import_plan import Options

    options = Options(chapter, grade, _earlier_file(course, corrects, as_new), _mapping(columns), language)
    prepared = importing.prepare(path, course, options, progress)
    consent = importing.Consent(retire_missing, bring_back)
    plan = prepared.plan
    importing.refuse_if_empty(plan)
    if dry_run:
        done = importing.outcome(slug_of(course), plan, consent)
        ending = [f"Nothing was imported. Without --dry-run: {import_summary.outcome_words(plan, done)}."]
    else:
        done = importing.carry_out(course, prepared, consent)
        questions = counted(done.questions, "question")
        size = f"{counted(done.chapters, 'chapter')}, {counted(done.notions, 'notion')}"
        ending = [
            f"The draft of {done.course} has {size} and {questions} ({import_summary.outcome_words(plan, done)}).",
            *["To retire the missing ones, add --retire-missing."] * bool(done.missing),
            *["To bring back the retired ones, add --bring-back."] * bool(done.left_retired),
            f"Students get it after `cinq publish {done.course}`.",
        ]
    changes = [
        {"question": each.question.id, "status": each.status, "where": each.where, "notes": each.notes}
        for each in plan.changes
        if each.status != "same"
    ]
    details = import_summary.plan_lines(plan) if dry_run or plan.kind == "bank" else ()
    return asdict(done) | {"changes": changes}, "\n".join([*details, *ending])


@reporting("import-answers")
@click.argument("file", type=FILE)
@click.option("--course", required=True)
@click.option("--dry-run", is_flag=True, help="Say who would be matched with whom, and change nothing.")
@naming_doubts
def import_answers(file: Path, course: str, dry_run: bool) -> Outcome:
    """Add past answers, or Moodle's Responses download, to a course."""
    from server.courses.drafts import find_course
    from server.traces.importing import PastAnswers

    row = find_course(course)
    progress(f"Reading {file}")
    past = PastAnswers(file, row)
    done = past.outcome() if dry_run else past.add(time.time(), progress)
    lines = [
        f"Nothing was imported. The file has {counted(done.answers, 'answer')} for {done.course}."
        if dry_run
        else f"Added {counted(done.added, 'answer')} to {done.course}; it already had {done.answers - done.added:,}.",
        f"They come from {counted(done.students, 'student')}, of whom {done.enrolled:,} matched an enrolled account.",
        *[f"Left out {counted(done.erased, 'erased student')}."] * bool(done.erased),
        *(f"Left out: {line}" for line in done.left_out),
        *[f"`cinq undo-import {done.number} --course {done.course}` takes them out again."] * bool(done.number),
    ]
    return done, "\n".join(lines)


@reporting("undo-import")
@click.argument("number", type=click.IntRange(0, 2**62))
@click.option("--course", required=True)
def undo_import(number: int, course: str) -> Outcome:
    """Take the answers that one file added out of a course again."""
    from server.courses.drafts import find_course
    from server.lifecycle import undoing_imports

    removed = undoing_imports.undo_import(row := find_course(course), number)
    return {"course": row.slug, "removed": removed}, f"Took {counted(removed, 'answer')} out of {row.slug}."


@reporting("export")
@click.argument("course")
@click.argument("path", type=click.Path(path_type=Path))
def export(course: str, path: Path) -> Outcome:
    """Write a course's draft as a course folder, or as PATH.zip, PATH.gift or PATH.xml (Moodle XML)."""
    from server.courses.drafts import find_course
    from server.courses.exporting import export_course

    row = find_course(course)
    progress(f"Writing {path}")
    done = export_course(row, path)
    words = f"Wrote the draft of {done.course}, with {counted(done.questions, 'question')}, to {done.path}."
    return done, "\n".join([words, *done.not_carried])


def _mapping(columns: tuple[str, ...]) -> dict[str, str] | None:
    from notions.formats.banks.sheets.columns import FIELDS

    mapping = {heading: field for heading, _, field in (column.rpartition("=") for column in columns)}
    if "" in mapping or not set(mapping.values()) <= {"", *FIELDS}:
        raise Refused(f"Write --column HEADING=FIELD, where the field is empty or one of: {', '.join(FIELDS)}.")
    return mapping or None


def _earlier_file(course: str, name: str | None, as_new: bool) -> int | None:
    from server.courses.drafts import find_course

    if name is None:
        return 0 if as_new else None
    if as_new:
        raise Refused("Give --corrects or --as-new, not both.")
    files = list(find_course(course).bank_files.values_list("name", "pk"))
    named = [pk for each, pk in files if each == Path(name).name]
    if len(named) > 1:
        raise Refused(
            f"{len(named)} earlier files are named “{name}”. Import it in the studio, which shows their dates."
        )
    if not named:
        raise Refused(
            f"No file “{name}” was imported. The files are: {', '.join(each for each, _ in files) or 'none'}."
        )
    return named[0]
