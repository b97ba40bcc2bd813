from django.db import migrations, models

_STATES = [("waiting", "Waiting"), ("trained", "Trained"), ("failed", "Failed")]


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_locks_and_task_paths"), ("planning", "0002_plan_order")]

    operations = [
        migrations.AddField("policy", "job", models.ForeignKey("jobs.job", models.SET_NULL, "+", null=True)),
        migrations.AlterField("policy", "state", models.CharField(choices=_STATES, default="waiting", max_length=10)),
    ]
