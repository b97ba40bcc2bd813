"""A student's pages. A place is a GET, and a command is posted to the place whose screen offers it.

A command is answered with a redirect, so that Reload and Back send nothing again. Where play.js runs it sees to that
itself, and a move in a quiz gets its next page at once: a class that answers together would otherwise queue twice.
"""

from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse, HttpResponseBase, HttpResponseRedirect, JsonResponse
from django.views.decorators.http import require_POST

from mobile_app.screens import settings
from mobile_app.screens.addresses import action_at
from mobile_app.screens.commands import Command, GiveAnswer, GoOn, filled
from mobile_app.screens.courses import courses_on_server
from mobile_app.screens.places import Place, ToCourses, ToHome, ToJoinClass, ToSitting
from mobile_app.screens.studying import quiz
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import SCREENS, landing, note_shown, screen_at
from mobile_app.screens.studying.tasks import course_link
from notions.course.grading import LONGEST_TYPED
from notions.course.typed.readings import preview
from notions.errors import Refused
from server.classes.signing_up import join_class
from server.courses.models import Course
from server.insights.outcomes.contacts import note_contact
from server.sittings import moves
from server.traces.learners import opened
from server.web.accounts.forms import words_for
from server.web.shared.media import media_response
from server.web.shared.roles import PageRequest
from server.web.student.access import for_students, in_course
from server.web.student.site import link, page
from server.web.student.study import ServerStudy, studies_of


@in_course
def screen(request: PageRequest, study: ServerStudy, name: str = "home") -> HttpResponse:
    study.session = request.session
    asked = action_at(f"{name}/?{request.META.get('QUERY_STRING', '')}", Place)
    if not asked or type(asked) not in SCREENS:
        raise Http404
    if request.method == "POST":
        return _command(request, study, asked)
    if (place := landing(study, asked)) != asked:
        return _go(study.course, place)
    if request.method == "GET" and "prefetch" not in request.headers.get("Sec-Purpose", ""):
        with suppress(Refused):  # past the day's allowance
            note_shown(study, place)
    if place == ToHome() and study.tasks() and not study.student.devices.exists():  # so no work waits on a phone
        note_contact(study.student.pk, [task.assignment for task in study.tasks()], study.now)
    return page(request, study.course, place, screen_at(study, place))


def _command(request: PageRequest, study: ServerStudy, asked: Place) -> HttpResponse:
    entered = {name: [each.replace("\0", "") for each in values] for name, values in request.POST.lists()}
    if not (command := action_at(request.POST.get("do", ""), Command)):
        return _go(study.course, asked)
    try:
        place = perform(study, command, entered)
    except Refused as refusal:
        place = landing(study, asked)
        return page(request, study.course, place, replace(screen_at(study, place), problem=str(refusal)), entered)
    # Any other screen is made from what this study read before the command.
    if (
        "scripted" in entered
        and isinstance(command, GiveAnswer | GoOn)
        and isinstance(place := landing(study, place), ToSitting)
    ):
        return page(request, study.course, place, screen_at(study, place))
    return _go(study.course, place)


@in_course
@require_POST
def entered(request: PageRequest, study: ServerStudy) -> HttpResponse:
    """What a student has entered in a timed test, in case the time runs out while their screen is locked."""
    command, test = action_at(request.POST.get("do", ""), Command), study.running_test()
    is_asked = (
        test and isinstance(command, GiveAnswer) and command.question == quiz.ticket(study, test, test.question.item)
    )
    if test and is_asked and (study.time_left(test) or 0) > 0:
        typed = {name: [each.replace("\0", "") for each in values] for name, values in request.POST.lists()}
        try:
            response = quiz.posed(study, test, test.question).response(
                quiz.ticket(study, test, test.question.item), typed
            )
        except Refused:
            response = ()
        moves.note_entered(test, response)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _go(course: str, place: Place) -> HttpResponse:
    return HttpResponseRedirect(link(course, place), status=HTTPStatus.SEE_OTHER)


@for_students
def courses(request: PageRequest) -> HttpResponse:
    """A student who has only one goes straight to it, unless they asked for the list."""
    studies = studies_of(request.user, Course.objects.visible_to(request.user))
    if len(studies) == 1 and "all" not in request.GET:
        return _go(studies[0].course, ToHome())
    return page(request, "", ToCourses(), courses_on_server(list(map(course_link, studies))))


@for_students
def join(request: PageRequest) -> HttpResponse:
    entered, form = dict(request.POST.lists()), settings.join_class()
    if request.method == "POST":
        try:
            joined = join_class(request, filled(entered, "class_code")[0], request.user)
        except Refused as refusal:
            form = replace(form, problem=words_for(refusal))
        else:
            messages.success(request, settings.class_joined(joined.name).words)
            return _go("", ToCourses())
    return page(request, "", ToJoinClass(), form, entered)


@for_students
def reading(request: PageRequest) -> HttpResponse:
    """How typed maths is read, for the line under its field. It involves no question."""
    typed, language = request.GET.get("typed", "")[:LONGEST_TYPED], request.GET.get("language", "")[:35]
    return JsonResponse({"words": preview(typed, language)})


@in_course
def picture(request: PageRequest, study: ServerStudy) -> HttpResponseBase:
    """Of the release that a sitting began with, which may no longer be the live one."""
    release, part = request.GET.get("release", ""), request.GET.get("part", "")
    named = Q(releases__digest=release) | Q(releases__sealed=release)
    if release.isalnum() and Course.objects.filter(named, slug=study.course).exists():
        media = opened(study.course, release).contents.media
        with suppress(FileNotFoundError):
            if any(each.digest == part for each in media.values()):
                return media_response(request, study.course, part)
    raise Http404
