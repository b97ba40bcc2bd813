"""Backups: one file holds a whole school."""


def before_migration() -> None:
    """Called with the database still in its old shape."""
    from server.backups.making import automatic

    automatic("before-migration")
