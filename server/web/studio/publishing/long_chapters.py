"""The job that checks chapters too long for one request."""

from django_tasks import TaskContext, task

from server.courses.drafts import find_course
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.releases import preparing
from server.releases.snapshot import FrozenDraft, snapshot


def waits_for_worker(draft: FrozenDraft) -> bool:
    """Once only long chapters are left. If the worker has tried this revision and left some, they are done here."""
    if not (left := preparing.unprepared(draft)) or not all(preparing.is_long(draft, chapter) for chapter in left):
        return False
    slug = draft.course.slug
    jobs = Job.objects.filter(name=(name := f"check {slug}, revision {draft.course.revision}"))
    if not jobs.exists():
        queue.enqueue(check, slug, name=name, lock=f"check-{slug}")
    elif not jobs.unfinished().exists():
        preparing.prepare(draft)
        return False
    return True


@task(takes_context=True)
def check(context: TaskContext, slug: str) -> str:
    queue.job_of(context).note_step("Checking and typesetting")
    preparing.prepare(snapshot(find_course(slug)))
    return "Checked."
