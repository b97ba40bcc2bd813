from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lms", "0001_initial")]

    operations = [
        migrations.AddField(model_name="identity", name="former_id", field=models.UUIDField(null=True)),
        migrations.RemoveField(model_name="context", name="line_items_url"),
    ]
