"""Clears deleted rows out of the database's own files."""

import subprocess

from django.db import connection

from server.infra.launching import module_command
from server.lifecycle.privacy import wiping


def scrub() -> bool:
    """False if a long read still needs them. PostgreSQL reuses its own room in time."""
    if connection.vendor != "sqlite":
        return True
    if connection.in_atomic_block:
        return False
    return not subprocess.call(module_command(wiping.__name__, connection.settings_dict["NAME"]))
