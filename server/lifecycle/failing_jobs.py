"""Jobs that an admin should look at."""

from django.db.models import Exists, OuterRef, QuerySet
from django_tasks import TaskResultStatus

from server.infra.jobs.models import Job


def failed() -> QuerySet[Job]:
    return Job.objects.filter(task__status=TaskResultStatus.FAILED)


def mended() -> Exists:
    later = Job.objects.filter(name=OuterRef("name"), pk__gt=OuterRef("pk"))
    return Exists(later.filter(task__status=TaskResultStatus.SUCCESSFUL))


def still_failing() -> int:
    """How many kinds of job have not worked since they failed."""
    return failed().exclude(mended()).values("name").distinct().count()
