"""Gives a job to each ranked model and policy that was waiting or in training."""

from django.db import migrations
from django_tasks_db.models import get_date_max

_NEVER_CHOSEN = ["question-mean", "3pl", "pbbow", "pbbow-paper", "dina"]


def queue_trainings(apps, schema_editor):
    entrants, policies = (
        apps.get_model(model).objects.filter(state__in=["waiting", "running"]).order_by("pk")
        for model in ("releases.Entrant", "planning.Policy")
    )
    entrants.filter(model__in=_NEVER_CHOSEN).delete()
    for rows, path, lock in [
        (entrants, "server.fitting.ranking.rank", "ranking"),
        (policies, "server.insights.planning.policies.train_policy", "plan-training"),
    ]:
        for pk in list(rows.values_list("pk", flat=True)):
            task = apps.get_model("django_tasks_database.DBTaskResult").objects.create(
                task_path=path,
                args_kwargs={"args": [], "kwargs": {}},
                queue_name="training",
                backend_name="default",
                run_after=get_date_max(),
            )
            job = apps.get_model("jobs.Job").objects.create(task=task, name=lock, lock=lock)
            rows.filter(pk=pk).update(job=job, state="waiting", note="")


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0002_locks_and_task_paths"),
        ("planning", "0003_policy_job"),
        ("releases", "0005_entrant_job"),
    ]

    operations = [migrations.RunPython(queue_trainings, migrations.RunPython.noop)]
