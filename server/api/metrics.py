"""Prometheus metrics. They are read from the database at each scrape, so every process gives the same figures."""

import secrets
import shutil
import time
from collections.abc import Iterator

from django.db import connection, transaction
from django.db.models import Count, Min, QuerySet
from django.http import HttpRequest, HttpResponse
from django_tasks import TaskResultStatus
from ninja import Router
from ninja.security import HttpBearer
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from notions.errors import Refused
from server.accounts.models import Device, Role, User
from server.accounts.tokens import hashed
from server.infra import clock
from server.infra.home import home
from server.infra.jobs.models import Job
from server.infra.jobs.queue import worker_is_running
from server.infra.sql import rows
from server.lifecycle.backups import making
from server.lifecycle.backups.databases import database
from server.lifecycle.failing_jobs import still_failing
from server.traces.models import Record, RefusedRecord

router = Router(tags=["health"])

_SCRAPER = "scraper"  # in place of a phone's own id
_STATES = TaskResultStatus.values
_LAST_ID = {
    "sqlite": "SELECT max(seq) FROM sqlite_sequence WHERE name = %s",
    "postgresql": "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, 'id'))",
}


@transaction.atomic
def new_token(admin: User) -> str:
    """It replaces that admin's last one. As one of their devices, it ends with their access, even across a restore."""
    if admin.role != Role.ADMIN or not admin.is_active:
        raise Refused(f"“{admin.username}” is not an active admin.")
    revoke_token(admin)
    token = secrets.token_urlsafe(32)
    admin.devices.create(token_hash=_hashed(token), install=_SCRAPER)
    return token


def revoke_token(admin: User) -> bool:
    return bool(admin.devices.filter(install=_SCRAPER).delete()[0])


def _hashed(token: str) -> str:
    """Unlike a phone's, so that the token of a student who became an admin is no scraper's."""
    return hashed(f"{_SCRAPER} {token}")


class ScraperAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Device | None:
        return Device.objects.filter(token_hash=_hashed(token), user__role=Role.ADMIN, user__is_active=True).first()


@router.get("/metrics", auth=ScraperAuth(), include_in_schema=False)
def metrics(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(_School()), CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})


class _School(Collector):
    def collect(self) -> Iterator[Metric]:
        yield CounterMetricFamily("cinq_records_stored", "Records added to students' logs.", _ever(Record))
        yield CounterMetricFamily("cinq_records_refused", "Records that could not be read.", _ever(RefusedRecord))
        yield _by("cinq_accounts", "Active accounts.", "role", User.objects.filter(is_active=True), "role", Role.values)
        yield _by("cinq_jobs", "Jobs of the last 100 days.", "state", Job.objects.all(), "task__status", _STATES)
        for name, words, value in _gauges():
            yield GaugeMetricFamily(f"cinq_{name}", words, value)


def _gauges() -> Iterator[tuple[str, str, float]]:
    now = time.time()
    oldest = Job.objects.filter(task__status=TaskResultStatus.READY).aggregate(at=Min("task__enqueued_at"))["at"]
    yield "job_wait_seconds", "How long the oldest waiting job has waited.", now - oldest.timestamp() if oldest else 0
    yield "jobs_failing", "Kinds of job that have failed, and not worked since.", still_failing()
    yield "worker_up", "1 if a worker is running, on any machine.", worker_is_running()
    yield "clock_doubted", "1 if the clock has jumped ahead, so that nothing expires.", clock.is_doubted(now)
    yield "last_backup_timestamp_seconds", "When the last backup was made, or 0.", _last_backup()
    yield "database_bytes", "The size of the database.", database().size()
    yield "home_free_bytes", "Free room on the disk of this server's CINQ_HOME.", shutil.disk_usage(home()).free


def _last_backup() -> float:
    here, anywhere = making.last_backup(), making.last_backup_by_a_worker()
    return max(here.stat().st_mtime if here else 0, anywhere.timestamp() if anywhere else 0)


def _ever(model: type[Record | RefusedRecord]) -> int:
    """The last id that was given. Unlike a count, it takes no time, and does not fall when rows are erased."""
    return int(rows(_LAST_ID[connection.vendor], model._meta.db_table)[0][0] or 0)


def _by(name: str, words: str, label: str, found: QuerySet[User | Job], column: str, values: list[str]) -> Metric:
    counts = dict(found.order_by().values_list(column).annotate(Count("pk")))
    metric = GaugeMetricFamily(name, words, labels=[label])
    for value in values:
        metric.add_metric([value.lower()], counts.get(value, 0))
    return metric
