"""Work that may take seconds. Where it would, the worker does it, so that students' requests never queue behind it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Concatenate, ParamSpec
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string
from django_htmx.http import HttpResponseClientRefresh
from django_tasks import TaskContext, task

from notions.errors import Refused
from notions.formats.collecting import collecting_rarely
from server.accounts.models import User
from server.courses.models import Course
from server.courses.scratch import Tray, discard_all_of
from server.infra.jobs import queue
from server.infra.jobs.listing import listed
from server.infra.jobs.models import Job
from server.infra.jobs.presence import worker_is_running
from server.web.shared.roles import PageRequest
from server.web.studio.access import show

Arguments = ParamSpec("Arguments")

LARGEST_AT_ONCE = 30_000  # bytes to get through, about a hundred questions
_BYTES_A_PART = 300  # a question, a chapter or an image takes about as long


@dataclass(frozen=True)
class Errand:
    course: Course
    user: User
    progress: Callable[[str], None] = lambda _: None


@dataclass(frozen=True)
class Ending:
    goal: str = ""  # the address to go on to
    news: str = ""
    warnings: tuple[str, ...] = ()
    refusal: str = ""


def size_of(course: Course) -> int:
    return _BYTES_A_PART * (course.questions.count() + course.chapters.count() + len(course.media))


def run(
    request: PageRequest,
    course: Course,
    size: int,
    work: Callable[Concatenate[Errand, Arguments], Ending],
    *arguments: Arguments.args,
    **named: Arguments.kwargs,
) -> HttpResponse:
    """`work` is a module's function, and its arguments fit in JSON. The view gives `?errand=` to `follow`."""
    if size <= LARGEST_AT_ONCE:
        return _go_on(request, work(Errand(course, request.user), *arguments, **named))
    tray, name = Tray.new(course, request.user), f"{work.__name__.replace('_', ' ')} {course.slug}"
    call = f"{work.__module__}.{work.__name__}", arguments, named
    job = queue.enqueue(errand, course.pk, request.user.pk, tray.token, *call, name=name, turn=f"files-{course.slug}")
    tray.write("job", job.pk)
    return redirect(f"{request.path}?{urlencode(request.GET.dict() | {'errand': tray.token})}")


def follow(request: PageRequest, course: Course) -> HttpResponse:
    """Its progress until it ends, and then what `run` would have given or raised."""
    tray = Tray.find(course, request.user, request.GET["errand"], "job")
    found = Job.objects.filter(pk=tray.read("job", int)).select_related("task").first() if tray else None
    job = listed(found) if found else None
    if job and job.state in ("waiting", "running"):
        shown = {"job": job, "stuck": not worker_is_running()}
        return show(request, course, "importing/step" if request.htmx else "importing/waiting", shown)
    if request.htmx:
        return HttpResponseClientRefresh()
    if not (tray and job):
        return redirect("studio:import", course.slug)
    if job.state == "failed":
        raise Refused("The work stopped before its end. Try again, and tell your admin if it stops again.")
    if (ending := tray.read("ending", Ending)).refusal:
        raise Refused(ending.refusal)
    tray.discard()
    return _go_on(request, ending)


@task(takes_context=True)
def errand(
    context: TaskContext, course: int, user: int, token: str, work: str, arguments: list[Any], named: dict[str, Any]
) -> str:
    tray = Tray(Course.objects.get(pk=course), User.objects.get(pk=user), token)
    if not (tray.user.is_active and Course.objects.edited_by(tray.user).filter(pk=course).exists()):
        discard_all_of(tray.course, tray.user)
        return "Dropped, since its sender may no longer edit the course."
    progress = partial(queue.note_step, context.task_result.id)
    try:
        with collecting_rarely():
            ending: Ending = import_string(work)(Errand(tray.course, tray.user, progress), *arguments, **named)
    except Refused as error:
        ending = Ending(refusal=str(error))
    with suppress(FileNotFoundError):  # its sender has begun too much else since
        tray.write("ending", ending)
    return "Refused, as its sender was told." if ending.refusal else ending.news or "Ready."


def _go_on(request: PageRequest, ending: Ending) -> HttpResponse:
    if ending.news:
        messages.success(request, ending.news)
    for warning in ending.warnings:
        messages.error(request, warning)
    return redirect(ending.goal)
