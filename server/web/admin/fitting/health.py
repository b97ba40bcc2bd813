"""The admin's first page: whether anything on the server needs looking at."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db.models import Count, Max
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext, pgettext
from django.views.decorators.http import require_safe
from django_tasks import TaskResultStatus

from server.accounts.models import Role
from server.classes.cards import is_this_machine
from server.courses.models import Course
from server.infra import clock
from server.infra.jobs.listing import listed
from server.infra.jobs.models import Job
from server.infra.jobs.queue import recover_abandoned, worker_is_running
from server.insights.usage import device_trouble
from server.lifecycle.backups import disks, encryption
from server.lifecycle.backups.making import last_backup, last_backup_by_a_worker
from server.lifecycle.failing_jobs import failed, mended, still_failing
from server.releases.models import Candidate
from server.traces.models import RefusedRecord
from server.web.admin.fitting.history import ModelHistory
from server.web.admin.fitting.tables import Column, RichCell, Table, download, english_downloads
from server.web.app.files import app_files
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest, only_for

_BACKUP_IS_OLD = timedelta(hours=48)
_RECENT = timedelta(days=7)
_MOST_FAILURES = 20
_MOST_REASONS = 5
_MOST_DOWNLOADED = 10_000  # refused records: the latest
_LONGEST_CAUSE = 500


@dataclass(frozen=True)
class Backup:
    made: datetime
    name: str = ""  # empty if it is on another machine
    size: int = 0
    is_encrypted: bool = False
    is_beside_the_data: bool = False

    @property
    def is_old(self) -> bool:
        return timezone.now() - self.made > _BACKUP_IS_OLD


@only_for(Role.ADMIN)
@require_safe
@english_downloads
def health(request: PageRequest) -> HttpResponse:
    recover_abandoned()
    refused = RefusedRecord.objects.all()
    tables = {"jobs": _failures(), "reasons": _reasons()}
    shown = {
        "worker": worker_is_running(),
        "clock_jumped": clock.is_doubted(timezone.now().timestamp()),
        "queued": Job.objects.listed().filter(task__status=TaskResultStatus.READY).count(),
        "backup": _backup(),
        "backups_folder": settings.BACKUPS,
        "backups_are_on": bool(settings.BACKUP_DAYS),
        "still_failing": still_failing(),
        "refused": refused.count(),
        "refused_lately": refused.filter(received__gt=timezone.now() - _RECENT).count(),
        "waiting": _waiting_refits(),
        "has_courses": Course.objects.exists(),
        "phones": _phones(request),
        "tables": tables,
    }
    return download(request, tables) or render(request, "school/fitting/health.html", shown)


@only_for(Role.ADMIN)
@require_safe
def refused_records(request: PageRequest) -> HttpResponse:
    latest = RefusedRecord.objects.order_by("-pk").values_list("received", "student__username", "reason", "body")
    columns = [Column(title) for title in ("Received", "Student", "Reason", "Record")]
    table = Table("Refused records", columns, latest[:_MOST_DOWNLOADED])  # type: ignore[arg-type]
    shown = {"page": page_of(request, latest)}
    return download(request, {"records": table}) or render(request, "school/fitting/refused.html", shown)


def _phones(request: PageRequest) -> dict[str, object]:
    """The server cannot see which authorities a phone trusts, so the devices' own reports are shown too."""
    troubles = device_trouble.devices_by_reason()
    return {
        "lacks_runtime": not app_files().is_installed,
        "lacks_certificate": settings.OWN_CERTIFICATE or not request.is_secure(),
        "is_local": is_this_machine(request.get_host()),
        "troubles": troubles,
        "in_trouble": sum(devices for _, devices in troubles),
        "days": device_trouble.KEPT.days,
    }


def _backup() -> Backup | None:
    elsewhere = last_backup_by_a_worker()
    if path := last_backup():
        file = path.stat()
        made = datetime.fromtimestamp(file.st_mtime, UTC)
        if not elsewhere or made >= elsewhere:
            return Backup(made, path.name, file.st_size, encryption.is_encrypted(path), disks.is_the_datas_own(path))
    return Backup(elsewhere) if elsewhere else None


def _failures() -> Table:
    rows = [
        [
            RichCell(job.name, note=job.step),
            job.task.finished_at,
            listed(job).outcome[:_LONGEST_CAUSE],
            gettext("Has worked since") if job.mended else gettext("Not yet mended"),
        ]
        for job in failed().select_related("task").annotate(mended=mended()).order_by("mended", "-pk")[:_MOST_FAILURES]
    ]
    titles = (gettext("Job"), pgettext("job", "Failed"), gettext("Cause"), pgettext("job", "Now"))
    return Table(gettext("Failed jobs"), [Column(title) for title in titles], rows)


def _reasons() -> Table:
    reasons = RefusedRecord.objects.values_list("reason").annotate(
        records=Count("pk"), students=Count("student", distinct=True), last=Max("received")
    )
    columns = [
        Column(gettext("Reason")),
        Column(gettext("Records"), ","),
        Column(gettext("Students"), ","),
        Column(pgettext("refused record", "Latest")),
    ]
    return Table(gettext("Commonest reasons for refusal"), columns, list(reasons.order_by("-records")[:_MOST_REASONS]))


def _waiting_refits() -> list[Candidate]:
    unpushed = Course.objects.filter(fits__isnull=False, fits__releases=None).distinct().order_by("title")
    return [candidate for course in unpushed if (candidate := ModelHistory(course).waiting)]
