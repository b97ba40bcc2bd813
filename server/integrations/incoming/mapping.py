"""What an admin decides: which student each actor is, and what each activity counts towards."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from notions.plain import folded
from server.accounts.models import Role, User
from server.accounts.namesakes import loosely
from server.courses.models import Course
from server.integrations.incoming import counting
from server.integrations.incoming.models import Activity, Actor, Source, Statement
from server.integrations.incoming.statements import account_mark
from server.integrations.lms.models import Identity
from server.traces.learners import live


class Target(NamedTuple):
    course: str = ""
    chapter: str = ""
    notion: str = ""


class Offered(NamedTuple):
    course: str  # its title
    title: str


def targets() -> dict[Target, Offered]:
    """The chapters and notions that have questions in a published course."""
    found = {}
    for course in Course.objects.defer("media").order_by("title"):
        if outline := (release := live(course)) and release.outline:
            for chapter in (each for each in outline.chapters if each.id in outline.pools):
                found[Target(course.slug, chapter=chapter.id)] = Offered(outline.title, chapter.title)
            for notion in (each for each in outline.notions if each.id in outline.notion_pools):
                found[Target(course.slug, notion=notion.id)] = Offered(outline.title, notion.title)
    return found


def target_of(activity: Activity) -> Target:
    return Target(activity.course, activity.chapter, activity.notion)


@transaction.atomic
def map_activities(source: Source, activities: QuerySet[Activity], target: Target) -> None:
    """An empty target stops them from counting."""
    source.lock()
    counting.ask(Statement.objects.filter(activity__in=activities).values_list("actor__student", flat=True).distinct())
    activities.update(**target._asdict())


@transaction.atomic
def match_actors(source: Source, students: Mapping[Actor, User | None]) -> None:
    source.lock()
    for actor, student in students.items():
        row = source.actors.filter(pk=actor.pk)
        counting.ask([*row.values_list("student", flat=True), student.pk if student else None])
        row.update(student=student)


def likely_students(actors: Sequence[Actor]) -> dict[Actor, list[User]]:
    """The student that another source or an LMS knows them as, or else those with their username or name."""
    everyone = User.objects.real_students().only("name", "username").in_bulk()
    by_username, by_name = {each.username: each for each in everyone.values()}, defaultdict(list)
    for each in everyone.values():
        by_name[loosely(each.name)].append(each)
    marks, logins = [each.mark for each in actors], [each.login for each in actors]
    in_an_lms = Identity.objects.filter(subject__in=logins, role=Role.STUDENT).values_list("issuer", "subject", "user")
    known: dict[UUID, int] = {account_mark(issuer, subject): user for issuer, subject, user in in_an_lms}
    known |= Actor.objects.filter(mark__in=marks, student__isnull=False).values_list("mark", "student")

    def likely(actor: Actor) -> list[User]:
        if student := everyone.get(known.get(actor.mark, 0)):
            return [student]
        login = "" if actor.login.isdecimal() else folded(actor.login)  # a tool's own numbers mean nothing here
        named = by_username.get(login) or by_username.get(login.partition("@")[0])
        return list(dict.fromkeys(filter(None, [named, *(by_name[loosely(actor.name)] if actor.name else ())])))

    return {actor: likely(actor) for actor in actors}
