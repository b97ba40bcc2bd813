"""What has reached the LMS and what has not, for tutors and admins."""

import time
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet

from server.accounts.models import User
from server.accounts.namesakes import shown_name
from server.assignments.setting import chapter_title
from server.classes.models import SchoolClass
from server.integrations.lms.models import Context, Link
from server.integrations.lms.services.grade_changes import restamp
from server.integrations.lms.services.models import LASTING, Outage, Roster, Score, Service
from server.traces.learners import live


@dataclass(frozen=True)
class GradebookColumn:
    """How many of one activity's grades have reached the LMS's gradebook."""

    title: str
    has_column: bool
    sent: int
    waiting: int
    troubles: dict[str, list[str]]  # the names of the students, by cause


def columns_of(context: Context) -> list[GradebookColumn]:
    links = context.links.exclude(chapter="", assignment=None).select_related("course", "assignment")
    return [_column(link) for link in links.order_by("pk")]


def classes_in_trouble(user: User) -> QuerySet[SchoolClass]:
    """The user's classes whose grades or roster were refused, or have been failing for a while."""
    down = Outage.objects.filter(LASTING).values("platform")
    held_up = Q(due__isnull=False, link__context__platform__in=down.filter(service=Service.GRADES))
    scores = Score.objects.wanted().filter(LASTING | held_up)
    rosters = Roster.objects.filter(LASTING | Q(context__platform__in=down.filter(service=Service.ROSTER)))
    troubled = Q(lms_context__in=scores.values("link__context")) | Q(lms_context__in=rosters.values("context"))
    classes = SchoolClass.objects.visible_to(user).current()
    return classes.filter(troubled, lms_context__platform__enabled=True).order_by("name")


@transaction.atomic
def try_now(context: Context) -> None:
    """Makes waiting grades and the roster due at once. Grades that were sent or replaced are left alone."""
    now = time.time()
    Score.objects.filter(link__context=context, due__gt=now).update(due=now)
    Roster.objects.filter(context=context).update(due=now)
    context.platform.outages.update(due=now)


@transaction.atomic
def settle_replaced(context: Context, *, overwrite: bool) -> None:
    for score in replaced_in(context).select_for_update():
        if overwrite:
            restamp(score, overrules=True)
        else:
            score.start_afresh(due=None)
        score.save()


def replaced_in(context: Context) -> QuerySet[Score]:
    """The grades that the LMS turned down because it held a later one."""
    return Score.objects.filter(link__context=context, due=None, refused=True)


def _column(link: Link) -> GradebookColumn:
    scores = Score.objects.wanted().filter(link=link).exclude(given=None).order_by("student__name")
    names = dict(
        User.objects.filter(pk__in=scores.values("student")).annotate(shown=shown_name()).values_list("pk", "shown")
    )
    rows = list(scores.values_list("student", "due", "refused", "trouble"))
    troubles: dict[str, list[str]] = {}
    for student, _due, _refused, trouble in rows:
        if trouble:
            troubles.setdefault(trouble, []).append(names[student])
    settled = [due is None for _name, due, refused, _trouble in rows if not refused]
    return GradebookColumn(_title(link), bool(link.line_item), settled.count(True), settled.count(False), troubles)


def _title(link: Link) -> str:
    if link.assignment:
        return link.assignment.title
    return chapter_title(live(link.course) if link.course else None, link.chapter)
