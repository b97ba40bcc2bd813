"""Brings a course folder, a chapter table or a question bank into a draft: whole, or not at all."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext

from notions.course.content import Course, Reading
from notions.course.question import Question
from notions.errors import Refused, Stale
from notions.formats.banks.bank import Skipped
from notions.formats.banks.oatutor.reader import PLANS
from notions.formats.banks.reading import read_bank
from notions.formats.faults import BadFile
from notions.formats.folder.reader import LANGUAGE_CODE, LANGUAGE_HINT, read_course
from notions.formats.folder.zipped import read_zipped_course
from notions.formats.text.markdown import images_in
from notions.plain import to_json
from server.courses import models
from server.courses.banks.lineage import marks_of
from server.courses.banks.planning import plan_bank
from server.courses.course_planning import as_in_draft, is_chapter_table, plan_chapters, plan_folder, with_studio_edits
from server.courses.drafts import chapter_row, load_draft, load_frame, save_draft, slug_of
from server.courses.editing import editing, next_position, put_questions, retire_questions
from server.courses.import_plan import ImportPlan, Options, QuestionChange
from server.courses.notions import former_names
from server.courses.parts import Parts

_USUAL = Options()
_COMPARING = "Comparing it with the draft"


@dataclass(frozen=True)
class PreparedImport:
    plan: ImportPlan
    revision: str  # of the draft that the plan was made for; empty for a course that does not exist yet
    media: dict[str, bytes] = field(default_factory=dict)
    course: Course | None = None  # all of a folder but its `media`
    language: str = "en"  # of the course, if the import makes it from anything but a folder
    keeps_edits: bool = False  # some of a folder's questions gave way to the studio's


@dataclass(frozen=True)
class Consent:
    """The parts of an import that happen only if the user asks for them."""

    retire_missing: bool = False
    bring_back: bool = False


@dataclass(frozen=True)
class Imported:
    course: str
    chapters: int
    notions: int
    questions: int
    added: int
    changed: int
    retired: int
    unchanged: int
    missing: int  # from a corrected file, and kept
    left_retired: int
    skipped: tuple[Skipped, ...]


def prepare(
    path: Path, name: str, options: Options = _USUAL, progress: Callable[[str], None] = lambda _: None
) -> PreparedImport:
    """Reads the file and compares it with the draft, changing nothing."""
    row = models.Course.objects.filter(slug=slug_of(name)).first()
    revision, frame = (row.revision, load_frame(row)) if row else ("", Course(title=name))
    frame = _in_language(frame, options.language, is_new=not row)
    progress(f"Reading {path.name}")
    if course := read_course(path) if _is_a_course_folder(path) else read_zipped_course(path):
        _in_language(course, options.language, is_new=False)
        progress(_COMPARING)
        draft = load_draft(row) if row else frame
        edited = with_studio_edits(row, course, draft) if row else course
        keeps_edits, course = edited is not course, as_in_draft(edited, draft)
        plan = plan_folder(draft, course, path.name)
        return PreparedImport(plan, revision, course.media, replace(course, media={}), keeps_edits=keeps_edits)
    if options.columns is None and not path.is_dir() and is_chapter_table(path):
        return PreparedImport(plan_chapters(frame, path, former_names(row)), revision, language=frame.language)
    bank = read_bank(path, frame.language, options.columns)
    progress(_COMPARING)
    return PreparedImport(
        plan_bank(row, frame, bank, path.name, options), revision, bank.media, language=frame.language
    )


def _in_language(course: Course, language: str, *, is_new: bool) -> Course:
    """An import never changes a course's language, since that would change how its keys are read."""
    if language in ("", course.language):
        return course
    if not LANGUAGE_CODE.match(language):
        raise Refused(f"The language is “{language[:40]}”. {LANGUAGE_HINT}")
    if not is_new:
        raise Refused(f"The course is in “{course.language}”. Change that in the studio or in course.toml.")
    return replace(course, language=language)


def _is_a_course_folder(path: Path) -> bool:
    return path.is_dir() and (any(path.glob("[cC]ourse.toml")) or not any(path.rglob(PLANS)))


def carry_out(name: str, prepared: PreparedImport, consent: Consent) -> Imported:
    """Raises `Stale` if the draft is no longer the one that the plan was made for."""
    slug, plan = slug_of(name), prepared.plan
    refuse_if_empty(plan)
    written = [change.question for change in _written(plan, consent)]
    media = _stored_media(slug, prepared, written)
    with transaction.atomic():
        if_new = {"title": name, "language": prepared.language}
        row, created = models.Course.objects.select_for_update().get_or_create(slug=slug, defaults=if_new)
        if prepared.revision != ("" if created else row.revision):
            raise Stale(gettext("The draft changed while the file was being read, so nothing was imported. Try again."))
        if prepared.course and (created or plan.changes_something):
            save_draft(slug, replace(prepared.course, media=prepared.media))
            if not prepared.keeps_edits:  # what differs from an exported folder is no longer the studio's doing
                row.exports.filter(is_folder=True).delete()
        elif not prepared.course:
            _edit(row, plan, written, media, consent)
        return outcome(slug, plan, consent)


def outcome(slug: str, plan: ImportPlan, consent: Consent) -> Imported:
    """Counts what the plan does, and the chapters, notions and questions that the draft has now."""
    retired, missing = len(_retired(plan, consent)), len(plan.having("missing"))
    written, changed = len(_written(plan, consent)), len(plan.having("changed"))
    return Imported(
        course=slug,
        chapters=models.Chapter.objects.filter(course__slug=slug).count(),
        notions=models.Notion.objects.filter(course__slug=slug).count(),
        questions=models.Question.objects.filter(course__slug=slug).count(),
        added=written - changed,
        changed=changed,
        retired=retired,
        unchanged=len(plan.having("same")),
        missing=missing - retired,
        left_retired=0 if consent.bring_back else len(plan.having("retired")),
        skipped=plan.skipped,
    )


def refuse_if_empty(plan: ImportPlan) -> None:
    if plan.kind == "bank" and not (plan.having("new", "changed", "same", "retired") or plan.lesson_marks):
        reasons = (f"{plan.file}, {each.where}: {each.reason}" for each in plan.skipped)
        raise BadFile(gettext("%(file)s: holds no question that can be imported.") % {"file": plan.file}, *reasons)


def _written(plan: ImportPlan, consent: Consent) -> list[QuestionChange]:
    return plan.having("new", "changed", "retired") if consent.bring_back else plan.having("new", "changed")


def _retired(plan: ImportPlan, consent: Consent) -> list[QuestionChange]:
    return plan.having("missing") if consent.retire_missing or plan.kind == "folder" else []


def _stored_media(slug: str, prepared: PreparedImport, written: list[Question]) -> dict[str, str]:
    """Stores the images and returns their digests. It runs before the transaction, which blocks syncs on SQLite."""
    texts = chain(*(each.texts for each in written), *prepared.plan.lessons.values())
    wanted = prepared.media.keys() if prepared.course else images_in(texts)
    return {name: Parts(slug).save(data).digest for name, data in prepared.media.items() if name in wanted}


def _edit(
    course: models.Course, plan: ImportPlan, written: list[Question], media: dict[str, str], consent: Consent
) -> None:
    with editing(course) as row:
        _put_frame(row, plan, written)
        put_questions(row, written)
        retire_questions(row, [change.question.id for change in _retired(plan, consent)])
        row.media = media | row.media
        vars(row).update(plan.header)
        row.save(update_fields=["media", *plan.header])
        for chapter, lessons in plan.lessons.items():
            row.chapters.filter(key=chapter).update(lessons=lessons)
        if plan.kind == "bank":
            marks = " ".join(
                [*sorted(marks_of(question for _, question in plan.remembered.questions)), *plan.lesson_marks]
            )
            said = {"name": plan.file[:255], "marks": marks, "body": to_json(plan.remembered)}
            models.BankFile(pk=plan.corrects, course=row, **said).save()


def _put_frame(row: models.Course, plan: ImportPlan, written: list[Question]) -> None:
    used = {*plan.lessons, *(question.chapter for question in written)}
    chapters = [chapter for chapter in plan.new_chapters if plan.kind != "bank" or chapter.id in used]
    chapters += [after for _, after in plan.changed_chapters]
    first_notion, first_chapter = next_position(row.notions.all()), next_position(row.chapters.all())
    models.Notion.objects.bulk_create(
        models.Notion(course=row, position=position, key=notion.id, title=notion.title, unit=notion.unit)
        for position, notion in enumerate(plan.new_notions, first_notion)
    )
    models.Chapter.objects.bulk_create(
        [chapter_row(row, position, chapter, Reading()) for position, chapter in enumerate(chapters, first_chapter)],
        update_conflicts=True,
        unique_fields=["course", "key"],
        update_fields=["title", "grade", "cycle", "prerequisites", "expected"],
    )
