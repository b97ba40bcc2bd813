"""The job that searches a course's answers for prerequisites, each night and when an expert asks."""

from collections import defaultdict
from datetime import date

from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import TaskContext, task

from notions.course.outline import Outline
from server.courses.drafts import find_course, load_finished
from server.courses.models import Course
from server.infra.jobs import queue
from server.infra.jobs.models import Job, night_of
from server.insights.prerequisites.models import AnswerSearch
from server.traces.models import Record


def jobs_of(course: Course) -> QuerySet[Job]:
    """Newest first."""
    return Job.objects.filter(lock=_lock(course)).order_by("-pk")


def queue_search(course: Course, night: date | None = None) -> None:
    """Asking again while one waits adds nothing."""
    if not Job.objects.unfinished().filter(lock=_lock(course)).exists():
        queue.enqueue(search, course.slug, name=f"suggest tags {course.slug}", lock=_lock(course), night=night)


def nightly() -> None:
    searched = dict(AnswerSearch.objects.values_list("course", "searched"))
    for course in Course.objects.all():
        if (course.pk in searched or _answers(course).exists()) and searched.get(course.pk) != _state(course):
            queue_search(course, night_of(timezone.now()))


@task(takes_context=True)
def search(context: TaskContext, slug: str) -> str:
    from server.fitting.evidence import load_evidence
    from server.insights.prerequisites.answer_links import answer_links  # a page need not hold the fitting libraries

    course = find_course(slug)
    state, outline = _state(course), Outline.of(load_finished(course))
    queue.job_of(context).note_step("Reading the answers")
    answers = load_evidence(slug, outline).answers
    found = answer_links(outline, answers)
    links: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for link in found:
        links[link.chapter].append((link.notion, link.students))
    result = {"students": answers.learner_count, "searched": state, "links": links}
    AnswerSearch.objects.update_or_create(course=course, defaults=result)
    return f"Prerequisites suggested: {len(found)}. Students: {answers.learner_count}."


def _answers(course: Course) -> QuerySet[Record]:
    return Record.objects.filter(course=course.slug).graded()


def _state(course: Course) -> str:
    return f"{course.revision} {_answers(course).count()}"


def _lock(course: Course) -> str:
    return f"suggest-{course.slug}"
