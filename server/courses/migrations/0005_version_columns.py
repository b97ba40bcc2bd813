"""Gives each question version the columns that queries need."""

from django.db import migrations, models

from server.courses.stored import columns_of, from_body
from server.infra.migrating import run_deferred_sql
from server.infra.sql import batches

_COLUMNS = {
    "item": models.CharField(max_length=160, default=""),
    "chapter": models.CharField(max_length=150, default=""),
    "kind": models.CharField(max_length=20, default=""),
    "reserved": models.BooleanField(default=False),
    "words": models.TextField(default=""),
}


def fill(apps, editor):
    versions, named = apps.get_model("courses", "QuestionVersion").objects, apps.get_model("courses", "NamedNotion")
    update = f"UPDATE courses_questionversion SET {', '.join(f'{name} = %s' for name in _COLUMNS)} WHERE id = %s"
    for some in batches(list(versions.values_list("pk", flat=True))):
        questions = {pk: from_body(body) for pk, body in versions.filter(pk__in=some).values_list("pk", "body")}
        with editor.connection.cursor() as cursor:
            cursor.executemany(update, [(*map(columns_of(q).get, _COLUMNS), pk) for pk, q in questions.items()])
        named.objects.bulk_create(named(version_id=pk, key=key) for pk, q in questions.items() for key in q.notions)


class Migration(migrations.Migration):
    dependencies = [("courses", "0004_tutors")]

    operations = [
        *(migrations.AddField("questionversion", *column, preserve_default=False) for column in _COLUMNS.items()),
        migrations.CreateModel(
            "NamedNotion",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("version", models.ForeignKey("courses.questionversion", models.CASCADE, related_name="named_notions")),
                ("key", models.CharField(max_length=150, db_index=True)),
            ],
        ),
        migrations.RunPython(run_deferred_sql),
        migrations.RunPython(fill),
    ]
