from django.db import migrations


class Migration(migrations.Migration):
    """Databases list it as applied. It has nothing to do, since the table that it indexed is replaced in 0008."""

    dependencies = [("traces", "0005_regrades_index")]
