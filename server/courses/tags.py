"""A chapter's prerequisite and expected notions. Chapters and notions are named by their ids."""

from collections.abc import Callable, Collection, Sequence

from django.db.models import QuerySet
from django.utils.translation import gettext

from notions.authoring.tag_suggestions import TagKind
from notions.errors import Refused, Stale
from notions.formats.folder.chapter_table import MOST_TAGS
from server.courses import models
from server.courses.editing import editing

_NEVER_WRITTEN: dict[str, object] = {"position": 0, "grade": 0, "prerequisites": [], "expected": [], "lessons": []}


def tag_chapters(course: models.Course, chapters: Collection[str], kind: TagKind, notion: str) -> int:
    """Adds the tag, and returns how many of the chapters did not have it yet."""
    with editing(course):
        if not course.notions.filter(key=notion).exists():
            raise Stale(
                gettext("The notion “%(notion)s” has been merged or removed. Choose another.") % {"notion": notion}
            )
        return retag(course, [kind], lambda tags: [*tags, notion], chapters)


def untag_chapters(course: models.Course, chapters: Collection[str], kind: TagKind, notion: str) -> int:
    """Removes the tag, and returns how many of the chapters had it."""
    with editing(course):
        return retag(course, [kind], lambda tags: [tag for tag in tags if tag != notion], chapters)


def retag(
    course: models.Course,
    kinds: Sequence[TagKind],
    change: Callable[[list[str]], list[str]],
    chapters: Collection[str] | None = None,
) -> int:
    """Rewrites the tags of some chapters, or of all, and counts those that changed. Call it inside `editing`."""
    rows = course.chapters.all() if chapters is None else chapter_rows(course, chapters)
    changed = []
    for key, title, *lists in rows.values_list("key", "title", *kinds):
        new = [list(dict.fromkeys(change(tags))) for tags in lists]
        if new == lists:
            continue
        if max(map(len, new)) > MOST_TAGS:
            raise Refused(
                gettext("“%(title)s” already has %(most)s notions of that kind, which is the most. Remove one.")
                % {"title": title, "most": MOST_TAGS}
            )
        changed.append(models.Chapter(course=course, key=key, **_NEVER_WRITTEN | dict(zip(kinds, new, strict=True))))
    # An upsert of rows that all exist: several times faster than bulk_update, and it reads no lesson.
    models.Chapter.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["course", "key"], update_fields=kinds
    )
    return len(changed)


def chapter_rows(course: models.Course, keys: Collection[str]) -> QuerySet[models.Chapter]:
    rows = course.chapters.filter(key__in=keys)
    if rows.count() < len(set(keys)):
        raise Stale(
            gettext("Someone has removed a chapter since this page was drawn, so nothing was changed. Reload the page.")
        )
    return rows
