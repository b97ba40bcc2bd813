"""Sets the records of format 1 aside, and makes the table that they move to."""

from django.conf import settings
from django.db import migrations, models

from server.infra.migrating import run_deferred_sql
from server.traces.ids import IdField


def shared(model):
    return models.ForeignKey(model, models.PROTECT, null=True, related_name="+", db_index=False, db_constraint=False)


def index(name, *fields, **condition):
    return models.Index(fields=fields, condition=models.Q(**condition), name=name)


class Migration(migrations.Migration):
    dependencies = [
        ("traces", "0007_tests_records_by_student"),
        ("courses", "0005_version_columns"),
        ("releases", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel("Record", "JsonRecord"),
        migrations.CreateModel(
            "Record",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "student",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="records", db_index=False),
                ),
                ("time", models.FloatField()),
                ("received", models.FloatField()),
                ("seconds", models.FloatField(null=True)),
                ("graded_by", shared("courses.questionversion")),
                ("version", shared("courses.questionversion")),
                ("release", shared("releases.release")),
                ("number", models.PositiveIntegerField()),
                ("position", models.IntegerField(null=True)),
                ("grade", models.PositiveSmallIntegerField(null=True)),
                ("correct", models.BooleanField(null=True)),
                ("logged_correct", models.BooleanField(null=True)),
                ("imported", models.BooleanField(default=False)),
                ("uid", IdField()),
                ("kind", models.CharField(max_length=20)),
                ("course", models.CharField(max_length=50)),
                ("sitting", IdField(null=True)),
                ("assignment", models.CharField(max_length=32, null=True)),
                ("chapter", models.CharField(max_length=150, null=True)),
                ("purpose", models.CharField(max_length=150, null=True)),
                ("response", models.TextField(null=True)),
                ("rest", models.TextField(default="")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("student", "number"), name="one_record_at_a_number"),
                    models.UniqueConstraint(fields=("student", "uid"), name="one_record_with_an_id"),
                ],
                "indexes": [
                    index("problems_by_course", "course", kind="problem_report"),
                    index("records_by_test", "assignment", "student", assignment__isnull=False),
                    index("ends_by_chapter", "student", "chapter", "time", kind="sitting_end"),
                    index("regrades_by_course", "course", "time", kind="regrade"),
                ],
            },
        ),
        migrations.RunPython(run_deferred_sql),
    ]
