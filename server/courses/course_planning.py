"""Works out what a chapter table or a whole course folder changes in a draft."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from django.utils.translation import gettext

from notions.authoring.gaps import some
from notions.course.content import Chapter, Course, Notion, Reading
from notions.course.question import Question
from notions.formats.banks.sheets.columns import field_of
from notions.formats.faults import BadFile
from notions.formats.files import LARGEST_COURSE_FILE
from notions.formats.folder.chapter_table import read_chapters
from notions.formats.folder.reader import as_page
from notions.formats.names import Spellings
from notions.formats.tables.grid import read_grids
from notions.formats.text.markdown import images_in
from notions.plain import folded
from server.courses import models
from server.courses.exported_versions import exported_before_edits, keeps_the_edit
from server.courses.import_plan import ImportPlan, QuestionChange
from server.courses.placing import notions_by_name

_OF_CHAPTERS = frozenset({"chapter", "title", "grade", "prerequisites", "expected"})
_NO_TABLES = (".apkg", ".docx", ".gift", ".md", ".pdf", ".qti", ".tar", ".tgz", ".xml", ".xz", ".zip")


def is_chapter_table(path: Path) -> bool:
    """Whether the file is a chapter table. One that lacks a column counts, so that its error makes sense."""
    if path.suffix.lower() in _NO_TABLES:
        return False
    try:
        grids = read_grids(path, lambda cells: len(_OF_CHAPTERS.intersection(map(folded, cells))), LARGEST_COURSE_FILE)
    except BadFile:  # which the reader of banks will name, if it is a fault for it too
        return False
    headers = [set(map(folded, grid.headings)) for grid in grids if not grid.sheet.hidden]
    return any(
        headings >= _OF_CHAPTERS or (len(headings & _OF_CHAPTERS) >= 3 and "text" not in map(field_of, headings))
        for headings in headers
    )


def plan_chapters(draft: Course, path: Path, former_names: Mapping[str, str]) -> ImportPlan:
    """Adds and updates chapters, and leaves all else as it is."""
    spellings = Spellings("notion", notions_by_name(draft.notions, former_names))
    known = {notion.id for notion in draft.notions}
    held = {folded(chapter.id): chapter for chapter in draft.chapters}
    pairs = [(each, held.get(folded(each.id), each)) for each in read_chapters(path, spellings)]
    chapters = [replace(each, id=old.id, rulings=old.rulings) for each, old in pairs]
    notions = tuple(Notion(id, id) for id in spellings.all if id not in known)
    return _with_chapters(ImportPlan("chapters", path.name, new_notions=notions), draft, chapters)


def plan_folder(draft: Course, course: Course, name: str) -> ImportPlan:
    """The plan for replacing the whole draft with a course folder."""
    old, changes = {question.id: question for question in draft.questions}, []
    for question in course.questions:
        before = old.pop(question.id, None)
        if before == question:
            changes.append(QuestionChange("same", question))
        else:
            changes.append(QuestionChange("changed" if before else "new", question, before=before))
    changes += [QuestionChange("missing", question) for question in old.values()]
    known = {notion.id for notion in draft.notions}
    plan = ImportPlan(
        kind="folder",
        file=name,
        changes=tuple(changes),
        new_notions=tuple(notion for notion in course.notions if notion.id not in known),
        others=tuple(_other_changes(draft, course)),
    )
    return _with_chapters(plan, draft, list(course.chapters))


def as_in_draft(course: Course, draft: Course) -> Course:
    """Takes from the draft what a folder cannot say: the order of questions across chapters, and line ends."""
    same_questions = course.questions_by_chapter() == draft.questions_by_chapter()
    readings = {
        chapter: draft.readings[chapter] if _as_read(draft.readings.get(chapter)) == reading else reading
        for chapter, reading in course.readings.items()
    }
    return replace(course, questions=draft.questions if same_questions else course.questions, readings=readings)


def with_studio_edits(row: models.Course, course: Course, draft: Course) -> Course:
    """Asks before an exported folder replaces a question that the studio changed since, and keeps the studio's."""
    in_file = {question.id: question for question in course.questions}
    drafts = {question.id: question for question in draft.questions if question.id in in_file}
    exported = exported_before_edits(row, drafts.values(), lambda old: old == in_file[old.id], is_folder=True)
    kept = {
        id: _housed(drafts[id], in_file[id].chapter, course)
        for id in exported
        if in_file[id] != drafts[id] and keeps_the_edit(drafts[id], in_file[id])
    }
    shown = images_in(text for question in kept.values() for text in question.texts)
    media = {name: data for name, data in draft.media.items() if name in shown} | course.media
    return replace(course, questions=tuple((in_file | kept).values()), media=media) if kept else course


def _housed(question: Question, chapter: str, course: Course) -> Question:
    """The question with only those tags that the course has, and in `chapter` if the course lacks its own."""
    has_its_own = any(each.id == question.chapter for each in course.chapters)
    notions = tuple(id for id in question.notions if any(each.id == id for each in course.notions))
    return replace(question, chapter=question.chapter if has_its_own else chapter, notions=notions)


def _as_read(reading: Reading | None) -> Reading | None:
    return reading and Reading(tuple(filter(None, map(as_page, reading.lessons))), as_page(reading.essential))


def _with_chapters(plan: ImportPlan, draft: Course, chapters: list[Chapter]) -> ImportPlan:
    old = {chapter.id: chapter for chapter in draft.chapters}
    return replace(
        plan,
        new_chapters=tuple(each for each in chapters if each.id not in old),
        changed_chapters=tuple((old[each.id], each) for each in chapters if old.get(each.id, each) != each),
    )


def _other_changes(draft: Course, course: Course) -> Iterator[str]:
    if draft.title != course.title:
        yield gettext("The course's title becomes “%(title)s”.") % {"title": course.title}
    if (draft.language, draft.settings) != (course.language, course.settings):
        yield gettext("The language or the settings change.")
    if draft.attribution != course.attribution:
        yield gettext("The licence or the credits change.")
    chapters, notions = {each.id for each in course.chapters}, {each.id: each for each in course.notions}
    rulings = {each.id: each.rulings for each in draft.chapters}
    lists = {
        gettext("Pins and bans change in"): [
            each.title for each in course.chapters if each.rulings != rulings.get(each.id, ())
        ],
        gettext("Chapters removed"): [each.title for each in draft.chapters if each.id not in chapters],
        gettext("Notions removed"): [each.title for each in draft.notions if each.id not in notions],
        gettext("Notions renamed or regrouped"): [
            each.title for each in draft.notions if notions.get(each.id, each) != each
        ],
        gettext("Lessons change in"): [
            c.title for c in course.chapters if course.readings.get(c.id) != draft.readings.get(c.id)
        ],
        gettext("Files added or replaced"): [
            name for name, data in course.media.items() if draft.media.get(name) != data
        ],
        gettext("Files removed"): [name for name in draft.media if name not in course.media],
    }
    for what, names in lists.items():
        if names:
            yield gettext("%(what)s: %(names)s.") % {"what": what, "names": some(names)}
    if _order(draft, course) != _order(course, draft):
        yield gettext("The order of chapters, notions or questions changes.")


def _order(course: Course, other: Course) -> list[list[str]]:
    """The order in `course` of the chapters, notions and questions that `other` has too."""
    orders = []
    for part in "chapters", "notions", "questions":
        shared = {each.id for each in getattr(other, part)}
        kept = [each for each in getattr(course, part) if each.id in shared]
        orders.append([each.id for each in sorted(kept, key=lambda each: getattr(each, "chapter", ""))])
    return orders
