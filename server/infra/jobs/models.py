from datetime import date, datetime, timedelta

from django.db import models
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

TRAINING = "training"  # the queue's name
_NIGHT_BEGINS = timedelta(hours=2)  # after midnight


class Jobs(models.QuerySet["Job"]):
    def unfinished(self) -> "Jobs":
        return self.filter(task__status__in=[TaskResultStatus.READY, TaskResultStatus.RUNNING])

    def listed(self) -> "Jobs":
        """Those that `cinq jobs` and the Health page show. Trainings have their own pages."""
        return self.exclude(task__queue_name=TRAINING)


class Job(models.Model):
    """Adds to a queued task what django-tasks lacks: a name for people, a lock and progress."""

    task = models.OneToOneField(DBTaskResult, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    lock = models.CharField(max_length=100)  # jobs that share a lock run one at a time
    night = models.DateField(null=True)  # the night that it was scheduled for; None if someone asked for it
    step = models.CharField(max_length=300, default="")

    objects = Jobs.as_manager()

    @property
    def is_running(self) -> bool:
        return self.task.status == TaskResultStatus.RUNNING

    def note_step(self, step: str) -> None:
        Job.objects.filter(pk=self.pk).update(step=step[:300])


class RefitSchedule(models.Model):
    course = models.OneToOneField("courses.Course", models.CASCADE, related_name="refit_schedule")
    nights = models.PositiveSmallIntegerField()  # from one refit to the next


def night_of(moment: datetime) -> date:
    """The date of the last night to have begun."""
    return (timezone.localtime(moment) - _NIGHT_BEGINS).date()
