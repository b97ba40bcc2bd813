"""Gets Django and the database ready for a command."""

import os
import sys

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from server.infra.home import secret_key
from server.infra.locks import lock
from server.infra.storage.choice import names_a_bucket
from server.infra.storage.shared_home import shared_once
from server.lifecycle.backups.restore_lock import hold_shared


def set_up_django() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "server.settings"
    django.setup()
    if names_a_bucket(os.environ):
        from server.infra.certificate import settle_certificate

        settings.SECRET_KEY = secret_key(shared_once)
        settle_certificate()


def open_database() -> None:
    """Creates the database on first use, and migrates it after an upgrade."""
    set_up_django()
    hold_shared()
    with lock("migration"):  # commands that start together, on any machine, must not all migrate
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if executor.loader.applied_migrations:
                _upgrade()
            else:
                call_command("migrate", verbosity=0)


def _upgrade() -> None:
    """If it is cut short, the next command goes on from there."""
    from server.lifecycle.backups.making import automatic
    from server.lifecycle.privacy.vacuum import scrub

    print("Upgrading the database…", file=sys.stderr)
    automatic("before-migration")
    call_command("migrate", verbosity=0)
    scrub()  # clears what any replaced table held
