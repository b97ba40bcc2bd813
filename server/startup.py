"""Gets Django and the database ready for a command."""

import os

import django
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from server.home import private_file


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "server.settings"
    django.setup()


def open_database() -> None:
    """Creates the database on first use, and migrates it after an upgrade."""
    set_up_django()
    with private_file("migration-lock").open("w") as turn:  # commands that start together must not all migrate
        locks.lock(turn, locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0)
