"""The job that regrades a course's answers and then works out its statistics."""

from collections.abc import Callable
from functools import partial

from django_tasks import TaskContext, TaskResultStatus, task

from server.courses.models import Course
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.insights.quality.models import Analysis
from server.releases.models import Release
from server.traces.models import Record


def queue_analysis(course: Course) -> Job:
    """Queues an analysis, unless one is waiting. A running one does not count: it may have missed the change."""
    waiting = Job.objects.filter(name=_name(course), task__status=TaskResultStatus.READY).first()
    return waiting or _enqueue(course)


def last_job(course: Course) -> Job | None:
    return Job.objects.filter(name=_name(course)).select_related("task").order_by("pk").last()


def analyse_here(course: Course, progress: Callable[[str], None]) -> Analysis:
    """Runs an analysis in this process, so that it needs no worker."""
    waiting = partial(progress, f"Waiting for another analysis of {course.slug} to end")
    with queue.run_here(_lock(course), partial(_enqueue, course), waiting) as job:
        done = _work(course, progress)
        job.task.set_successful(_outcome(done))
    return done


def nightly() -> None:
    answered = set(Record.objects.filter(kind="answer").values_list("course", flat=True).distinct())
    for course in Course.objects.all():
        if course.slug in answered or Analysis.objects.filter(course=course, answers__gt=0).exists():
            queue_analysis(course)


def on_release(instance: Release, **_: object) -> None:
    """Starts any regrade that waited for this release. As a signal, it runs in the commit of every publish."""
    from server.traces.regrade_orders import follow_release

    if instance.live and follow_release(instance.course):
        queue_analysis(instance.course)


def after_restore() -> None:
    from server.traces.regrade_orders import recover_orders
    from server.traces.regrading import regrade_course

    for course in recover_orders():
        regrade_course(course)


@task(takes_context=True)
def analysis(context: TaskContext, slug: str) -> str:
    return _outcome(_work(Course.objects.get(slug=slug), queue.job_of(context).note_step))


def _work(course: Course, progress: Callable[[str], None]) -> Analysis:
    from server.insights.quality.analysis import analyse  # an idle worker need not hold the fitting libraries
    from server.traces.regrading import regrade_course

    progress("Regrading")
    regrade_course(course)
    return analyse(course, progress)


def _enqueue(course: Course) -> Job:
    return queue.enqueue(analysis, course.slug, name=_name(course), lock=_lock(course))


def _outcome(done: Analysis) -> str:
    return f"Looked at {done.answers:,} first answers."


def _name(course: Course) -> str:
    return f"quality {course.slug}"


def _lock(course: Course) -> str:
    return f"quality-{course.slug}"
