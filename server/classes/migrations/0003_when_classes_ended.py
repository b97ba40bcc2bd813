import time

from django.apps.registry import Apps
from django.db import migrations, models


def date_the_archives(apps: Apps, _: object) -> None:
    apps.get_model("classes", "SchoolClass").objects.filter(archived=True).update(archived_at=time.time())


class Migration(migrations.Migration):
    dependencies = [("classes", "0002_archives_and_join_codes")]

    operations = [
        migrations.AddField(model_name="schoolclass", name="archived_at", field=models.FloatField(null=True)),
        migrations.AddField(model_name="pastcourse", name="until", field=models.FloatField(null=True)),
        migrations.RunPython(date_the_archives, migrations.RunPython.noop),
    ]
