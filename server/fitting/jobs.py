"""Refits as jobs: one for a course at a time, whoever asks."""

from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from django_tasks import TaskContext, task

from server.courses.drafts import find_course
from server.courses.models import Course
from server.fitting import ranking, steps
from server.infra.jobs import queue
from server.infra.jobs.models import Job, RefitSchedule
from server.releases.models import live_release

if TYPE_CHECKING:
    from server.fitting.refitting import Refit

MOST_NIGHTS = 90  # between scheduled refits
_OUTCOMES = {
    "better": "Better than the live models. Waits to be published.",
    "no_better": "No better than the live models.",
    "too_little_data": "Too few answers to fit.",
}


def job_name(course: Course) -> str:
    return f"refit {course.slug}"


def queue_refit(course: Course, seed: int = 0, night: date | None = None) -> Job:
    """Queues a refit. A nightly one is published if it is better; one that someone asked for never is."""
    scheduled = night is not None
    return queue.enqueue(refit, course.slug, seed, scheduled, name=job_name(course), lock=_lock(course), night=night)


def ask_for_refit(course: Course) -> Job:
    """Queues a refit, unless one is already waiting or running."""
    queue.recover_abandoned()
    return Job.objects.unfinished().filter(name=job_name(course)).first() or queue_refit(course)


def set_schedule(course: Course, nights: int | None) -> None:
    """Sets the nights between refits. None means only on demand."""
    if nights:
        RefitSchedule.objects.update_or_create(course=course, defaults={"nights": nights})
    else:
        RefitSchedule.objects.filter(course=course).delete()


def scheduled_nights(course: Course) -> int | None:
    return RefitSchedule.objects.filter(course=course).values_list("nights", flat=True).first()


def refit_here(course: Course, seed: int, progress: Callable[[str], None]) -> "Refit":
    """Runs a refit in this process, so that it needs no worker."""
    from server.fitting import refitting

    waiting = partial(progress, f"Waiting for another refit of {course.slug} to end")
    with queue.run_here(_lock(course), partial(queue_refit, course, seed), waiting) as job:

        def tell(step: str) -> None:
            job.note_step(step)
            progress(step)

        done = refitting.refit(course, seed, tell)
        ranking.follow(course.candidates.latest("pk"))
        job.task.set_successful(_OUTCOMES[done.outcome])
    return done


@task(takes_context=True)
def refit(context: TaskContext, slug: str, seed: int, push: bool) -> str:
    from server.fitting import refitting  # an idle worker need not hold the fitting libraries
    from server.releases import publishing

    course, progress = find_course(slug), queue.job_of(context).note_step
    done = refitting.refit(course, seed, progress)
    ranking.follow(course.candidates.latest("pk"))
    if push and done.outcome == "better" and live_release(course):  # a first release would carry the draft
        progress(steps.BUILDING)
        pushed = publishing.publish(course, models=True)
        if pushed.new_models:
            return f"Better than the live models. Published as release {pushed.release}."
        return "Not published: the live models changed while it ran."
    return _OUTCOMES[done.outcome]


def _lock(course: Course) -> str:
    return f"refit-{course.slug}"
