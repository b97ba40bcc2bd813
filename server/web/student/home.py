"""A course's first page: what a tutor has set, one next step, the plan, and what is due for review."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from mobile_app.screens.glance import TaskCard
from mobile_app.screens.home import glance_at
from server.classes.enrolment import grade_of
from server.insights.outcomes.contacts import note_contact
from server.sittings.starting import unfinished
from server.web.shared.roles import PageRequest
from server.web.student.access import Study, in_course
from server.web.student.agenda import between_tests, card_of, open_test, tasks_of
from server.web.student.courses import studies_of
from server.web.student.plan import shown_plan


@in_course
def home(request: PageRequest, study: Study) -> HttpResponse:
    if test := open_test(study):
        return render(request, "play/held.html", {"test": test})
    if study.grade is None:
        return render(request, "play/grade.html", {"grades": study.release.outline.grades})
    return render(request, "play/home.html", _offers(request, study))


@between_tests
@require_POST
def choose_grade(request: PageRequest, study: Study) -> HttpResponse:
    grades = {str(grade): grade for grade in study.release.outline.grades}
    grade_of(study.student.pk, choosing=grades.get(request.POST.get("grade", "")))
    return redirect(study.address("course"))


@in_course
@require_POST
def decline_placement(request: PageRequest, study: Study) -> HttpResponse:
    request.session[_declined(study)] = True
    return redirect(study.address("course"))


def _offers(request: PageRequest, study: Study) -> dict[str, Any]:
    tasks = tasks_of(study)
    if tasks and not study.student.devices.exists():  # so no work of theirs is waiting on a phone
        note_contact(study.student.pk, [task.assignment for task in tasks], study.now)
    own = [card_of(task, study.now, study.release.outline) for task in tasks]
    others = {each.course.slug: each for each in studies_of(request) if each.course != study.course}
    glance = glance_at(study.learner, [*own, *_to_do_in(list(others.values()))], study.now)
    lead, quiz = glance.lead(study.course.slug), unfinished(study.student.pk, study.course.slug)
    plan = shown_plan(study)
    return {
        "plan": plan,
        "plan_leads": bool(plan and plan.steps and not lead and not quiz),
        "glance": glance,
        "lead": lead,
        "quiz": quiz,
        "quiz_is_set": bool(lead and quiz and quiz.sitting.brief.chapter in lead["left"]),
        "placement": glance.newcomer and glance.next_chapter and not request.session.get(_declined(study)),
        "tasks": [(task, others.get(task["course"])) for task in glance.under(lead)],
        "has_tasks": bool(own),
    }


def _to_do_in(studies: list[Study]) -> list[TaskCard]:
    return [card_of(task, study.now, None) for study in studies for task in tasks_of(study) if task.to_do]


def _declined(study: Study) -> str:
    return f"no placement {study.course.slug}"
