from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("planning", "0001_learned_plans"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Plan",
            new_name="PlanOrder",
        ),
        migrations.RemoveConstraint(
            model_name="planorder",
            name="one_plan_per_course",
        ),
        migrations.AddConstraint(
            model_name="planorder",
            constraint=models.UniqueConstraint(fields=("student", "course"), name="one_planorder_per_course"),
        ),
    ]
