import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("courses", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Fit",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("parameters", models.CharField(max_length=64)),
                ("networks", models.JSONField()),
                ("report", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="fits", to="courses.course"
                    ),
                ),
                (
                    "replaces",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="releases.fit"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("title", models.CharField(max_length=300)),
                ("language", models.CharField(max_length=35)),
                ("size", models.PositiveBigIntegerField()),
                ("live", models.BooleanField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="releases", to="courses.course"
                    ),
                ),
                (
                    "fit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="releases",
                        to="releases.fit",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("course", "number"), name="one_release_per_number"),
                    models.UniqueConstraint(
                        condition=models.Q(("live", True)), fields=("course",), name="one_live_release"
                    ),
                ]
            },
        ),
    ]
