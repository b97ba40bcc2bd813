import django.db.models.deletion
from django.db import migrations, models

import notions.learner.records


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0006_rulings"),
        ("usage", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Survey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=notions.learner.records.new_id, max_length=32)),
                ("opened", models.DateTimeField(auto_now_add=True)),
                ("closed", models.DateTimeField(null=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="surveys", to="courses.course"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("closed", None)), fields=("course",), name="one_open_survey"
                    )
                ],
            },
        ),
    ]
