from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0005_version_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="chapter",
            name="rulings",
            field=models.JSONField(default=list),
        ),
    ]
