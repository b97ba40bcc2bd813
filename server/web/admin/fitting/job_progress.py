"""A job that someone is waiting for."""

from dataclasses import dataclass

from server.fitting.steps import PERCENT_DONE
from server.infra.jobs.listing import Listed, listed
from server.infra.jobs.models import Job
from server.infra.jobs.queue import recover_abandoned, worker_is_running


@dataclass(frozen=True)
class JobProgress:
    job: Listed | None  # the latest of its name
    worker: bool

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.busy)

    @property
    def lacks_worker(self) -> bool:
        """A command that runs its own job needs none."""
        return not self.worker and not (self.job and self.job.state == "running")

    @property
    def percent(self) -> int | None:
        return PERCENT_DONE.get(self.job.step) if self.job and self.job.step else 0


def job_progress(name: str) -> JobProgress:
    recover_abandoned()
    jobs = Job.objects.filter(name=name).select_related("task").order_by("pk")
    job = jobs.unfinished().first() or jobs.last()
    return JobProgress(listed(job) if job else None, worker_is_running())
