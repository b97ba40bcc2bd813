from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0008_school_year"),
    ]

    operations = [
        migrations.AddField(
            model_name="notion",
            name="former_names",
            field=models.JSONField(default=list),
        ),
    ]
