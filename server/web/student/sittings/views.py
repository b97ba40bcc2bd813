"""The pages of a sitting.

A form is answered with a redirect, so that Reload and Back send nothing again. Where sitting.js runs it sees to that
itself, and an answer gets its next page at once: a class that answers together would otherwise queue twice.
"""

import math
from contextlib import suppress
from http import HTTPStatus

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseRedirect, QueryDict
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_POST

from notions.errors import Refused
from notions.language import _
from notions.learner.brief import PLACEMENT, Brief, Level, Purpose
from notions.learner.records import Problem
from notions.quiz.question_pools import review_brief
from server.insights.outcomes.contacts import note_contact
from server.insights.planning.goals import plan_for
from server.sittings import moves, starting
from server.sittings.agenda import given_in
from server.sittings.rebuilding import LoggedSitting, find
from server.traces.learners import opened, replayed
from server.web.shared.images import image_response
from server.web.student.access import Study, StudyRequest, in_course
from server.web.student.agenda import open_test
from server.web.student.sittings import screens
from server.web.student.sittings.ending import result_page, suggestions_of
from server.web.student.sittings.posing import Layout
from server.web.student.steps import brief_of_step


@in_course
@require_POST
def start(request: StudyRequest, study: Study) -> HttpResponse:
    """The form has `assignment`; `step`; `chapter` and perhaps `harder`; `notion` and perhaps `level`; or `purpose`."""
    student, test = study.student.pk, request.POST.get("assignment", "")
    if running := starting.running_test(student, study.course.slug):
        running = moves.settle(running, study.now)
        if running.sitting.brief.assignment == test:
            return _go_to(study, running.key.id)
        if not running.sitting.finished:
            return _go_to(study, running.key.id, said="test-first")
    if (held := open_test(study)) and held.elsewhere and held.elsewhere.assignment.id != test:
        messages.error(request, _("Finish your test first."))
        return HttpResponseRedirect(study.address("course"))
    at = replayed(student, study.release, study.grade)
    try:
        if test:
            sitting = starting.start_test(student, at, test, study.now)
            note_contact(student, [a for a in given_in(student, study.release, study.now) if a.id == test], study.now)
            return _go_to(study, sitting)
        if "step" in request.POST:
            brief = brief_of_step(plan_for(student, at.learner, study.now), request.POST.get("step", ""))
        else:
            brief = _brief(request.POST) or review_brief(at.learner, study.now)
        return _go_to(study, starting.start_quiz(student, at, brief, study.now))
    except Refused as refusal:
        messages.error(request, str(refusal))
        return HttpResponseRedirect(study.address("course"))


@in_course
def sitting(request: StudyRequest, study: Study) -> HttpResponse:
    """With `question`, the feedback on that one if it has been answered. Otherwise, wherever the student has got to."""
    id = request.GET.get("sitting", "")
    if not (logged := find(id, study.student.pk, study.course.slug)):
        return HttpResponseRedirect(study.address("answers", sitting=id))
    if (logged.sitting.finished or not logged.sitting.is_test) and open_test(
        study
    ):  # it may show a key that the test asks for
        return HttpResponseRedirect(study.address("course"))
    if request.method == "POST":
        return _answer(request, study, logged)
    return _page(request, study, logged)


@in_course
@require_POST
def report(request: StudyRequest, study: Study) -> HttpResponse:
    logged, given, named = _own(request, study), request.POST.get("question", ""), request.POST.get("problem", "")
    problem = Problem(named) if named in tuple(Problem) else Problem.OTHER
    logged = moves.report(logged, given, problem, request.POST.get("note", "").strip(), study.now)
    said = "not-shown" if "automatic" in request.POST else "thanks"
    return _go_to(study, logged.key.id, question=given, said=said if moves.is_reported(logged, given) else "")


@in_course
@require_POST
def hand_in(request: StudyRequest, study: Study) -> HttpResponse:
    return _go_to(study, moves.hand_in(_own(request, study), study.now).key.id)


@in_course
@require_POST
def follow(request: StudyRequest, study: Study) -> HttpResponse:
    logged = _own(request, study)
    for offer in suggestions_of(study, logged) if logged.sitting.finished else []:
        if str(offer.rank) == request.POST.get("rank"):
            moves.follow(logged, offer.chapter, offer.rank, study.now)
            return HttpResponseRedirect(offer.address)
    raise Http404


@in_course
def picture(request: StudyRequest, study: Study) -> HttpResponseBase:
    """Of the release that a sitting began with, which may no longer be the live one."""
    release, part = request.GET.get("release", ""), request.GET.get("part", "")
    if release.isalnum() and study.course.releases.filter(digest=release).exists():
        media = opened(study.course.slug, release).contents.media
        with suppress(FileNotFoundError):
            if any(each.digest == part for each in media.values()):
                return image_response(request, study.course.slug, part)
    raise Http404


def _page(request: StudyRequest, study: Study, logged: LoggedSitting) -> HttpResponse:
    if not logged.sitting.is_test and (done := moves.answered(logged, request.GET.get("question", ""))):
        return screens.feedback_page(request, logged, *done)
    logged = moves.settle(logged, study.now)
    return result_page(request, logged) if logged.sitting.finished else screens.question_page(request, logged)


def _answer(request: StudyRequest, study: Study, logged: LoggedSitting) -> HttpResponse:
    form, release, secret = request.POST, logged.sitting.release, logged.key.secret
    given, said = form.get("question", ""), ""
    try:
        logged = moves.answer(
            logged, given, lambda asked: Layout(release, asked, secret).response(form), _shown(form), study.now
        )
    except Refused as refusal:
        logged = moves.settle(logged, study.now)
        if "time-is-up" in form or logged.sitting.finished:
            return _go_to(study, logged.key.id)
        return screens.question_page(request, logged, str(refusal))
    if done := moves.answered(logged, given):
        with suppress(Refused):
            said = "" if Layout(release, done[1], secret).response(form) == done[0].response else "answered"
    # A test's result waits for a request of its own, which checks that no other test is open.
    if "scripted" in form and not said and not (logged.sitting.is_test and logged.sitting.finished):
        return _page(request, study, logged)
    return _go_to(study, logged.key.id, question=given, said=said)


def _shown(form: QueryDict) -> float:
    """When the question was put on the screen. A page is told, so that showing it need write nothing."""
    with suppress(ValueError):
        if math.isfinite(shown := float(form.get("shown", ""))):
            return shown
    return 0.0


def _brief(form: QueryDict) -> Brief | None:
    """None for a review, which depends on the learner."""
    if "chapter" in form:
        return Brief.of_chapter(form.get("chapter", ""), harder=bool(form.get("harder")))
    if "notion" in form:
        level = form.get("level", "")
        return Brief.of_notion(form.get("notion", ""), Level(level) if level in tuple(Level) else Level.USUAL)
    if form.get("purpose") not in (Purpose.PLACEMENT, Purpose.REVIEW):
        raise Refused(_("There are no questions on this yet. Choose something else."))
    return PLACEMENT if form["purpose"] == Purpose.PLACEMENT else None


def _own(request: StudyRequest, study: Study) -> LoggedSitting:
    if not (logged := find(request.GET.get("sitting", ""), study.student.pk, study.course.slug)):
        raise Http404
    return logged


def _go_to(study: Study, id: str, **query: str) -> HttpResponse:
    address = screens.address_of(study, id, **{name: value for name, value in query.items() if value})
    return HttpResponseRedirect(address, status=HTTPStatus.SEE_OTHER)
