from django.db import models
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult


class Jobs(models.QuerySet["Job"]):
    def unfinished(self) -> "Jobs":
        return self.filter(task__status__in=[TaskResultStatus.READY, TaskResultStatus.RUNNING])


class Job(models.Model):
    """What a queued task lacks: a name for people, its progress, and which jobs it may not run beside."""

    task = models.OneToOneField(DBTaskResult, models.CASCADE, related_name="+")
    name = models.CharField(max_length=200)
    turn = models.CharField(max_length=100)  # jobs that share one run one at a time
    night = models.DateField(null=True)  # the one that it was scheduled for; None: someone asked for it
    step = models.CharField(max_length=300, default="")

    objects = Jobs.as_manager()


class RefitSchedule(models.Model):
    course = models.OneToOneField("courses.Course", models.CASCADE, related_name="refit_schedule")
    nights = models.PositiveSmallIntegerField()  # from one refit to the next
