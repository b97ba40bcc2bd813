"""A draft's chapters. An id never changes, since students' records name chapters by it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.utils.text import slugify
from django.utils.translation import gettext

from notions.course.content import GRADES
from notions.errors import Refused, Stale
from notions.formats.folder.chapter_table import MOST_CHAPTERS
from notions.formats.names import LONGEST_TITLE, checked
from notions.plain import fingerprint
from server.courses import models
from server.courses.editing import editing, next_position, put_questions
from server.courses.fresh_ids import FreshIds
from server.courses.rulings import hand_over_rulings
from server.courses.stored import drafts_in
from server.courses.tags import chapter_rows
from server.infra.merging import merged

_LONGEST_STEM = 50  # of an id, which also names files in a course folder


class Details(NamedTuple):
    title: str
    grade: int
    cycle: str = ""  # none: that of its grade


def add_chapter(course: models.Course, title: str, grade: int) -> str:
    """Adds a chapter at the end of its grade, and returns its id."""
    title = checked(title, "title", LONGEST_TITLE)
    with editing(course):
        taken = list(course.chapters.values_list("key", flat=True))
        if len(taken) >= MOST_CHAPTERS:
            raise Refused(
                gettext("A course holds at most %(most)s chapters. Start another course.")
                % {"most": f"{MOST_CHAPTERS:,}"}
            )
        id = FreshIds([*taken, *course.published_chapters]).named(
            slugify(title, allow_unicode=True)[:_LONGEST_STEM].strip("-") or "chapter"
        )
        course.chapters.create(
            key=id, title=title, prerequisites=[], expected=[], lessons=[], **_last_in(course, grade)
        )
    return id


def edit_chapter(course: models.Course, id: str, details: Details, drawn_from: str) -> None:
    """`drawn_from` is `marks_of` the details as their editor saw them. Raises `Conflict`."""
    details = details._replace(title=checked(details.title, "title", LONGEST_TITLE))
    with editing(course):
        rows = chapter_rows(course, [id])
        now = Details(*rows.values_list("title", "grade", "cycle").get())
        now = now._replace(cycle="") if now.cycle == cycle_of_grade(course, now.grade) else now
        details = Details(**merged(drawn_from, now._asdict(), details._asdict()))
        if details.cycle and not course.chapters.filter(cycle=details.cycle).exists():
            raise Refused(
                gettext("This course has no cycle “%(cycle)s”. Cycles are named in its settings.")
                % {"cycle": details.cycle}
            )
        cycle = details.cycle or cycle_of_grade(course, details.grade)
        if details.grade != now.grade:
            rows.update(**_last_in(course, details.grade))
        rows.update(title=details.title, cycle=cycle)


def set_grade(course: models.Course, ids: Collection[str], grade: int) -> int:
    """Moves chapters to a grade and its cycle, in their order. Returns how many changed grade."""
    with editing(course):
        cycle = cycle_of_grade(course, grade)
        return chapter_rows(course, ids).exclude(grade=grade).update(grade=grade, cycle=cycle)


def move_chapter(course: models.Course, id: str, place: int) -> int:
    """Moves a chapter to a place in its grade, counted from 1. Returns the place that it took."""
    with editing(course):
        grade = chapter_rows(course, [id]).values_list("grade", flat=True).get()
        rows = list(course.chapters.filter(grade=grade).only("course", "key", "position"))
        positions, place = [row.position for row in rows], min(max(place, 1), len(rows))
        rows.insert(place - 1, rows.pop([row.key for row in rows].index(id)))
        moved = [
            models.Chapter(pk=r.pk, position=at) for r, at in zip(rows, positions, strict=True) if r.position != at
        ]
        models.Chapter.objects.bulk_update(moved, ["position"])
    return place


def cycle_of_grade(course: models.Course, grade: int) -> str:
    """The commonest cycle in the nearest grade that has chapters, so that all chapters have a cycle or none has."""
    if grade not in GRADES:
        raise Refused(
            gettext("Use a grade from %(lowest)s to %(highest)s.") % {"lowest": GRADES[0], "highest": GRADES[-1]}
        )
    counts = Counter(course.chapters.values_list("grade", "cycle"))
    return min(counts, key=lambda pair: (abs(pair[0] - grade), -counts[pair]), default=(grade, ""))[1]


def _last_in(course: models.Course, grade: int) -> dict[str, int | str]:
    return {"grade": grade, "cycle": cycle_of_grade(course, grade), "position": next_position(course.chapters.all())}


@dataclass(frozen=True)
class ChapterContents:
    """What removing some chapters would take with them."""

    questions: int
    lessons: int
    essentials: int
    fingerprint: str


def contents_of(course: models.Course, ids: Collection[str]) -> ChapterContents:
    pages = list(chapter_rows(course, ids).values_list("lessons", "essential"))
    versions = sorted(course.questions.filter(chapter__in=ids).order_by().values_list("draft", flat=True))
    lessons, essentials = sum(len(own) for own, _ in pages), sum(bool(essential) for _, essential in pages)
    return ChapterContents(len(versions), lessons, essentials, fingerprint(repr((pages, versions))))


def remove_chapters(course: models.Course, ids: Collection[str], heir: str | None, drawn_from: str) -> None:
    """Removes chapters. Their questions and lessons move to `heir` or, without one, are retired and deleted.

    `drawn_from` is the fingerprint of the contents that the person was shown, so that nothing goes unseen.
    """
    if heir in ids:
        raise Refused(gettext("Choose a chapter that is not being removed."))
    with editing(course):
        if contents_of(course, ids).fingerprint != drawn_from:
            raise Stale(
                gettext("Someone has changed the questions or lessons here. Check what is now listed, then try again.")
            )
        rows = chapter_rows(course, ids)
        if heir is None:
            course.questions.filter(chapter__in=ids).delete()
        else:
            leaving, staying = list(rows), chapter_rows(course, [heir]).get()
            _hand_over_questions(course, leaving, staying)
            _hand_over_reading(leaving, staying)
        rows.delete()
        hand_over_rulings(course, ids, heir)


def _hand_over_questions(course: models.Course, leaving: Sequence[models.Chapter], heir: models.Chapter) -> None:
    """Moves questions to the heir. Each keeps the notions that it tested, so that no mastery is lost."""
    tested = {row.key: () if set(row.expected) == set(heir.expected) else tuple(row.expected) for row in leaving}
    questions = drafts_in(course.questions.filter(chapter__in=tested))
    put_questions(course, [replace(q, chapter=heir.key, notions=q.notions or tested[q.chapter]) for q in questions])


def _hand_over_reading(leaving: Sequence[models.Chapter], heir: models.Chapter) -> None:
    """A chapter has one Essential, so any other becomes a lesson."""
    for row in leaving:
        heir.lessons += row.lessons
        if not heir.essential:
            heir.essential = row.essential
        elif row.essential:
            heir.lessons.append(row.essential)
    heir.save()
