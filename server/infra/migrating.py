"""For migrations that must survive being killed."""

from django.apps.registry import Apps
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def run_deferred_sql(_apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Follows a change of schema. With SQL still deferred, Django would commit, and only then note it as applied."""
    while editor.deferred_sql:
        editor.execute(editor.deferred_sql.pop(0), None)
