from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("traces", "0009_move_records")]
    operations = [migrations.DeleteModel("JsonRecord")]
