"""Jobs as people see them."""

from dataclasses import dataclass

from django_tasks import TaskResultStatus

from server.infra.jobs.models import Job
from server.infra.jobs.queue import recover_abandoned

_STATES = {
    TaskResultStatus.READY: "waiting",
    TaskResultStatus.RUNNING: "running",
    TaskResultStatus.SUCCESSFUL: "done",
    TaskResultStatus.FAILED: "failed",
}


@dataclass(frozen=True)
class Listed:
    id: int
    name: str
    scheduled: bool
    state: str
    step: str  # the latest step that it began
    outcome: str  # its result, or why it failed
    queued: str
    seconds: float | None  # from start to end

    @property
    def busy(self) -> bool:
        return self.state in ("waiting", "running")


def recent_jobs(count: int) -> list[Listed]:
    """Newest first."""
    recover_abandoned()
    return [listed(job) for job in Job.objects.listed().select_related("task").order_by("-pk")[:count]]


def listed(job: Job) -> Listed:
    task = job.task
    cause = task.traceback.rpartition(f"{task.exception_class_path.removeprefix('builtins.')}: ")[2].strip()
    return Listed(
        id=job.pk,
        name=job.name,
        scheduled=job.night is not None,
        state=_STATES[TaskResultStatus(task.status)],
        step=job.step,
        outcome=task.return_value or cause,
        queued=task.enqueued_at.isoformat(timespec="seconds"),
        seconds=(task.finished_at - task.started_at).total_seconds() if task.started_at and task.finished_at else None,
    )
