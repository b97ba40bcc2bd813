"""What the adviser tells a student, their plan as they see it, and their tutor's say in its goal."""

import time
from http import HTTPStatus
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext

from mobile_app.screens.studying import plan_words
from mobile_app.screens.studying.parts import STANDINGS
from mobile_app.screens.studying.suggesting import title_of
from notions.advice.planning.goals import tests_ahead
from notions.advice.planning.plan import Plan
from notions.advice.reasons import reason
from notions.advice.suggestions import Advice, Suggestion
from notions.course.release import Release
from notions.errors import Refused
from notions.learner.state import Learner
from server.accounts.models import User
from server.classes.enrolment import grade_of
from server.classes.models import SchoolClass
from server.insights.planning.goals import advice_for, set_goal
from server.insights.reports.class_cards import releases_of
from server.sittings.agenda import tasks_in
from server.traces.learners import replayed
from server.web.shared.params import page_of, row_asked
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest
from server.web.tutor.access import address, class_page, show
from server.web.tutor.reports.access import chosen_release

_STEPS_A_PAGE = 8
_RECORDS_A_REQUEST = 300  # a longer replay is spread over several requests


@class_page
def plan(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    """A fragment of the student's page or, without JavaScript, a page of its own."""
    release = chosen_release(request, releases_of(school_class))
    student, now, error = row_asked(request, "student", school_class.students), time.time(), ""
    whose = {"course": release.manifest.course, "student": student.pk}
    links = {"here": address(school_class, "plan", **whose), "back": address(school_class, "student", **whose)}
    if request.method == "POST":
        try:
            goal = set_goal(student.pk, release, request.POST.get("goal", ""), now, by_tutor=True)
        except Refused as refusal:
            error = str(refusal)
        else:
            said = (
                gettext("The goal is set. Their phone gets this at its next sync.")
                if goal.chapters
                else gettext("The goal is cleared. Their phone gets this at its next sync.")
            )
            return done(request, said, links["back"])
    shown = links | _section(request, student, release, now) | {"student": student, "error": error}
    template = "reports/student/plan" if request.htmx else "reports/plan"
    return show(request, school_class, template, shown, HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK)


def _section(request: PageRequest, student: User, release: Release, now: float) -> dict[str, Any]:
    at = replayed(student.pk, release, grade_of(student.pk), _RECORDS_A_REQUEST)
    if at.reached is not None:
        return {"unfinished": True}
    (advice, found), by_grade = advice_for(student.pk, at.learner, now), attrgetter("grade")

    def worded(step: Suggestion) -> tuple[str, str]:
        return title_of(step), reason(step, advice.source, release.outline.notion_titles)

    steps = page_of(request, found.steps if found else [], _STEPS_A_PAGE, "steps")
    chapters = groupby(sorted(release.outline.chapters, key=by_grade), by_grade)
    return {
        "plan": found and _in_words(found, release, now),
        "steps": steps,
        "worded": [worded(step) for step in steps],
        "up_next": advice.main and worded(advice.main),
        "standings": _standings(advice, at.learner),
        "tests": [task.assignment for task in tests_ahead(tasks_in(student.pk, release, now))],
        "grades": [(grade, list(own)) for grade, own in chapters],
    }


def _standings(advice: Advice, learner: Learner) -> list[tuple[str, list[str]]]:
    """The titles under each standing: of their grade's chapters, and of any other that they have met or are sent to."""
    named = {*learner.past.met, *(each.chapter.id for each in advice.suggestions), *(each.id for each in advice.way)}
    own = (c for c in learner.release.outline.chapters if c.grade == advice.standings.grade or c.id in named)
    positions = advice.standings.positions(own)
    titles = {word: [p.chapter.title for p in positions if p.standing is each] for each, word in STANDINGS.items()}
    return [(word, chapters) for word, chapters in titles.items() if chapters]


def _in_words(plan: Plan, release: Release, now: float) -> dict[str, Any]:
    notes = plan_words.assumed_note(plan), plan_words.untaught_note(plan, release.outline.notion_titles)
    return {
        "by_tutor": plan.goal.by_tutor,
        "learned": plan.learned,
        "title": plan_words.goal_title(plan),
        "outlook": plan_words.outlook(plan, now, timezone.get_default_timezone()),
        "headway": plan_words.headway(plan),
        "notes": list(filter(None, notes)),
    }
