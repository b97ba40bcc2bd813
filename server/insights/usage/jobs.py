"""The job that counts the app's use. It reads every record, which no page could wait for."""

import time
from functools import partial

from django_tasks import TaskContext, task

from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.insights.usage.counting import count_use

NAME = "count use"


def queue_count() -> Job:
    return Job.objects.unfinished().filter(name=NAME).first() or queue.enqueue(count, name=NAME, turn="use")


def nightly() -> None:
    count_use(time.time())


@task(takes_context=True)
def count(context: TaskContext) -> str:
    count_use(time.time(), partial(queue.note_step, context.task_result.id))
    return ""
