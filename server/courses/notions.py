"""A draft's notions. An id never changes, since students' records and fitted models name notions by it."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext

from notions.authoring.tag_suggestions import KINDS
from notions.course.content import Notion
from notions.course.question import Question
from notions.errors import Refused, Stale
from notions.formats.names import LONGEST_ID, LONGEST_TITLE, checked, one_line
from notions.plain import folded
from server.courses import models
from server.courses.editing import editing, next_position, put_questions
from server.courses.fresh_ids import FreshIds
from server.courses.stored import drafts_in
from server.courses.tags import retag
from server.infra.merging import merged

MOST_MERGED = 20  # at once: each costs a pass over the questions


class NameTaken(Refused):
    def __init__(self, holder: str, title: str) -> None:
        super().__init__(gettext("There is already a notion called “%(title)s”.") % {"title": title})
        self.holder = holder


def create_notion(course: models.Course, title: str) -> Notion:
    """Adds a notion. Its id is its name without semicolons, which separate notions in a chapter table."""
    title = checked(title, "name", LONGEST_TITLE)
    with editing(course):
        _refuse_taken(course, title)
        ids = FreshIds(course.notions.values_list("key", flat=True), joint=" ")
        id = ids.named(one_line(title.replace(";", ","), LONGEST_ID))
        course.notions.create(key=id, title=title, position=next_position(course.notions.all()))
    return Notion(id, title)


def edit_notion(course: models.Course, notion: Notion, drawn_from: str) -> None:
    """`drawn_from` is `marks_of` the notion as its editor saw it. Raises `Conflict`."""
    title = checked(notion.title, "name", LONGEST_TITLE)
    with editing(course):
        rows = _rows(course, [notion.id])
        now = Notion(*rows.values_list("key", "title", "unit", "area").get())
        notion = Notion(**merged(drawn_from, vars(now), vars(notion) | {"title": title}))
        title = notion.title
        if folded(title) != folded(now.title):
            _refuse_taken(course, title, besides=notion.id)
            rows.update(former_names=list(dict.fromkeys([*rows.get().former_names, now.title])))
        rows.update(title=title, **_groups(course, {"unit": notion.unit, "area": notion.area}, besides=[notion.id]))


def group_notions(course: models.Course, ids: Collection[str], groups: dict[str, str]) -> None:
    """`groups` gives the "unit", the "area" or both. An empty name takes the notions out of theirs."""
    with editing(course):
        _rows(course, ids).update(**_groups(course, groups, besides=ids))


def merge_notions(course: models.Course, ids: Collection[str], into: str) -> None:
    """Whatever named one of `ids` names `into` instead. Questions keep their answers and statistics."""
    merged = set(ids) - {into}
    if not merged:
        raise Refused(gettext("Choose at least two notions to merge."))
    if len(merged) >= MOST_MERGED:
        raise Refused(gettext("Merge at most %(most)s notions at a time.") % {"most": MOST_MERGED})
    with editing(course):
        kept = _rows(course, [into]).get()
        for other in _rows(course, merged):
            if not kept.unit and kept.area in ("", other.area):
                kept.unit = other.unit
            kept.area = kept.area or other.area
            kept.former_names = list(dict.fromkeys([*kept.former_names, other.key, other.title, *other.former_names]))
        kept.save()
        _replace(course, merged, [into])


def remove_notion(course: models.Course, id: str) -> None:
    """Removes a notion. A question left with none goes back to testing its chapter's expected notions."""
    with editing(course):
        _replace(course, {id}, [])


def former_names(course: models.Course | None) -> dict[str, str]:
    """The id of the notion that each folded name has come to mean, by a merge or a new title."""
    rows = course.notions.values_list("key", "former_names") if course else ()
    return {folded(name): id for id, names in rows for name in names}


def questions_naming(course: models.Course, ids: Collection[str]) -> list[Question]:
    return list(drafts_in(rows_naming(course, ids)))


def rows_naming(course: models.Course, ids: Collection[str]) -> QuerySet[models.Question]:
    """The draft's questions that name one of these notions as their own."""
    naming = models.NamedNotion.objects.filter(key__in=ids).values("version")
    return course.questions.filter(draft__in=naming).order_by()


def _replace(course: models.Course, old: set[str], new: list[str]) -> None:
    def replaced(tags: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(each for tag in tags for each in (new if tag in old else [tag])))

    _rows(course, old).delete()
    retag(course, KINDS, replaced)
    put_questions(course, [replace(q, notions=tuple(replaced(q.notions))) for q in questions_naming(course, old)])


def _rows(course: models.Course, ids: Collection[str]) -> QuerySet[models.Notion]:
    rows = course.notions.filter(key__in=ids)
    if rows.count() < len(set(ids)):
        raise Stale(
            gettext("Someone has merged or removed a notion since this page was drawn, so nothing was changed.")
        )
    return rows


def _refuse_taken(course: models.Course, title: str, besides: str = "") -> None:
    wanted = folded(title)
    for id, held in course.notions.values_list("key", "title"):
        if id != besides and folded(held) == wanted:
            raise NameTaken(id, held)


def _groups(course: models.Course, typed: dict[str, str], besides: Collection[str]) -> dict[str, str]:
    """The typed unit and area, spelt as other notions spell them, so that "algebra" joins "Algebra"."""
    others = course.notions.exclude(key__in=besides).order_by()
    groups = {}
    for field, name in typed.items():
        known = {folded(each): each for each in others.values_list(field, flat=True).distinct()}
        groups[field] = name.strip() and known.get(folded(name), checked(name, field, LONGEST_TITLE))
    return groups
