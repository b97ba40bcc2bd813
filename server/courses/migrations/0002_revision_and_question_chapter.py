import json

from django.db import migrations, models

import server.courses.models


def copy_chapters(apps, schema_editor):
    rows = apps.get_model("courses", "Question").objects
    questions = list(rows.select_related("draft"))
    for question in questions:
        question.chapter = json.loads(question.draft.body)["chapter"]
    rows.bulk_update(questions, ["chapter"], batch_size=300)


class Migration(migrations.Migration):
    dependencies = [("courses", "0001_initial")]

    operations = [
        migrations.AddField(
            "course", "revision", models.CharField(default=server.courses.models.new_revision, max_length=16)
        ),
        migrations.AddField("question", "chapter", models.CharField(default="", max_length=150), False),
        migrations.AddIndex(
            "question", models.Index(fields=["course", "chapter", "position"], name="questions_by_chapter")
        ),
        migrations.AddIndex("question", models.Index(fields=["course", "position"], name="questions_in_order")),
        migrations.RunPython(copy_chapters, migrations.RunPython.noop),
    ]
