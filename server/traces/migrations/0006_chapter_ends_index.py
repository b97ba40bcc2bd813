from django.db import migrations, models

from server.traces.body_keys import ChapterKey


class Migration(migrations.Migration):
    dependencies = [("traces", "0005_regrades_index")]

    operations = [
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                "student", ChapterKey("body"), "time", condition=models.Q(kind="sitting_end"), name="chapter_ends"
            ),
        ),
    ]
