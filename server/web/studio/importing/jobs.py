"""Runs a function of `work.py`: within the request if it is small, or else as a job, so that no sync waits for it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import get_language, gettext, override
from django_htmx.http import HttpResponseClientRefresh
from django_tasks import TaskContext, task

from notions.errors import Refused
from notions.language import speaking
from server.accounts.models import User
from server.courses.models import Course
from server.courses.scratch import Scratch, discard_all_of
from server.infra.jobs import queue
from server.infra.jobs.listing import listed
from server.infra.jobs.models import Job
from server.infra.jobs.queue import worker_is_running
from server.web.shared.roles import PageRequest
from server.web.studio.access import show
from server.web.studio.importing.work import BY_NAME, Ending, WorkContext

Arguments = ParamSpec("Arguments")

LARGEST_AT_ONCE = 30_000  # bytes to get through, about a hundred questions
_BYTES_A_PART = 300  # a question, a chapter or an image costs about as much as this many bytes of a file


def size_of(course: Course) -> int:
    return _BYTES_A_PART * (course.questions.count() + course.chapters.count() + len(course.media))


def run(
    request: PageRequest,
    course: Course,
    size: int,
    work: Callable[Concatenate[WorkContext, Arguments], Ending],
    *arguments: Arguments.args,
    **named: Arguments.kwargs,
) -> HttpResponse:
    """The arguments must fit in JSON. A job redirects to this address plus `?job=`, which the view gives `follow`."""
    if size <= LARGEST_AT_ONCE:
        return _go_on(request, work(WorkContext(course, request.user), *arguments, **named))
    scratch, name = Scratch.new(course, request.user), f"{work.__name__.replace('_', ' ')} {course.slug}"
    call = work.__name__, arguments, named, get_language()
    job = queue.enqueue(
        run_file_job, course.pk, request.user.pk, scratch.token, *call, name=name, lock=f"files-{course.slug}"
    )
    scratch.write("job", job.pk)
    here = request.path if course.slug in request.path.split("/")[2:] else reverse("studio:import", args=[course.slug])
    return redirect(f"{here}?{urlencode(request.GET.dict() | {'job': scratch.token})}")


def follow(request: PageRequest, course: Course) -> HttpResponse:
    """Shows the job's progress. Once it has ended, returns or raises what `run` would have within the request."""
    scratch = Scratch.find(course, request.user, request.GET["job"], "job")
    found = Job.objects.filter(pk=scratch.read("job", int)).select_related("task").first() if scratch else None
    job = listed(found) if found else None
    if job and job.busy:
        shown = {"job": job, "stuck": not worker_is_running()}
        return show(request, course, "importing/step" if request.htmx else "importing/waiting", shown)
    if request.htmx:
        return HttpResponseClientRefresh()
    if not (scratch and job):
        return redirect("studio:import", course.slug)
    if job.state == "failed":
        raise Refused(gettext("The work stopped before its end. Try again, and tell your admin if it stops again."))
    if (ending := scratch.read("ending", Ending)).refusal:
        raise Refused(ending.refusal)
    scratch.discard()
    return _go_on(request, ending)


@task(takes_context=True)
def run_file_job(
    context: TaskContext,
    course: int,
    user: int,
    token: str,
    work: str,
    arguments: list[Any],
    named: dict[str, Any],
    language: str = "en",
) -> str:
    scratch = Scratch(Course.objects.get(pk=course), User.objects.get(pk=user), token)
    if not (scratch.user.is_active and Course.objects.edited_by(scratch.user).filter(pk=course).exists()):
        discard_all_of(scratch.course, scratch.user)
        return "Dropped, since its sender may no longer edit the course."
    progress = queue.job_of(context).note_step
    try:
        with speaking(language), override(language):
            ending = BY_NAME[work](WorkContext(scratch.course, scratch.user, progress), *arguments, **named)
    except Refused as error:
        ending = Ending(refusal=str(error))
    with suppress(FileNotFoundError):  # the folder was deleted to make room for its owner's newer ones
        scratch.write("ending", ending)
    return "Refused, as its sender was told." if ending.refusal else ending.news or "Ready."


def _go_on(request: PageRequest, ending: Ending) -> HttpResponse:
    if ending.news:
        messages.success(request, ending.news)
    return redirect(ending.goal)
