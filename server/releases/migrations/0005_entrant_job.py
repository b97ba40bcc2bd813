from django.db import migrations, models

_STATES = [("waiting", "Waiting"), ("scored", "Scored"), ("failed", "Failed"), ("left out", "Left Out")]


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_locks_and_task_paths"), ("releases", "0004_entrants")]

    operations = [
        migrations.AddField("entrant", "job", models.ForeignKey("jobs.job", models.SET_NULL, "+", null=True)),
        migrations.AlterField("entrant", "state", models.CharField(choices=_STATES, default="waiting", max_length=10)),
    ]
