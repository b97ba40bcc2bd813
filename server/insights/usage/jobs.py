"""The job that counts the app's use. It reads every record, which no page could wait for."""

import time

from django_tasks import TaskContext, task

from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.insights.usage import device_trouble
from server.insights.usage.counting import count_use

NAME = "count use"


def queue_count() -> Job:
    return Job.objects.unfinished().filter(name=NAME).first() or queue.enqueue(count, name=NAME, lock="use")


def nightly() -> None:
    device_trouble.prune()
    count_use(time.time())


@task(takes_context=True)
def count(context: TaskContext) -> str:
    count_use(time.time(), queue.job_of(context).note_step)
    return ""
