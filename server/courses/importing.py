"""Brings a course folder or a chapter table into a draft. A file with a fault changes nothing."""

from dataclasses import dataclass, replace
from pathlib import Path

from notions.course import Course, Notion
from notions.formats.chapter_table import read_chapters
from notions.formats.course_folder import read_course
from notions.formats.names import Spellings
from notions.plain import folded
from server.courses import models
from server.courses.drafts import load_draft, save_draft, slug_of


@dataclass(frozen=True)
class Imported:
    course: str
    chapters: int
    notions: int
    questions: int
    added: int
    changed: int
    retired: int


def import_course(path: Path, name: str) -> Imported:
    """A folder replaces the draft. A table adds and updates chapters, and leaves all else as it is."""
    slug = slug_of(name)
    row = models.Course.objects.filter(slug=slug).first()
    before = load_draft(row) if row else Course(title=name)
    course = read_course(path) if path.is_dir() else _with_table(before, path)
    save_draft(slug, course)
    old, new = ({question.id: question for question in draft.questions} for draft in (before, course))
    return Imported(
        course=slug,
        chapters=len(course.chapters),
        notions=len(course.notions),
        questions=len(new),
        added=len(new.keys() - old.keys()),
        changed=sum(new[id] != old[id] for id in new.keys() & old.keys()),
        retired=len(old.keys() - new.keys()),
    )


def _with_table(course: Course, path: Path) -> Course:
    notions = {notion.id: notion for notion in course.notions}
    spellings = Spellings("notion")
    for id in notions:
        spellings.spell(id)
    chapters = {folded(chapter.id): chapter for chapter in course.chapters}
    for chapter in read_chapters(path, spellings):
        chapters[folded(chapter.id)] = replace(chapter, id=chapters.get(folded(chapter.id), chapter).id)
    all_notions = tuple(notions.get(id, Notion(id, id)) for id in spellings.all)
    return replace(course, chapters=tuple(chapters.values()), notions=all_notions)
