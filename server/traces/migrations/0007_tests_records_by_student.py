from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("traces", "0006_chapter_ends_index")]

    operations = [
        migrations.RemoveIndex(model_name="record", name="test_records"),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(assignment__isnull=False), fields=["assignment", "student"], name="test_records"
            ),
        ),
    ]
