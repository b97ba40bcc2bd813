"""What the fork server of tests/forking.py imports, once. It is no module for a test to import."""

import gc
import os
import pkgutil
import sys
import tempfile
from contextlib import suppress
from importlib import import_module

from django.conf import settings
from django.db import connections
from django.urls import reverse
from django.utils.functional import empty
from granian.server.mp import WorkerProcess

import server
from server.run.startup import set_up_django

# The first two run as they are imported, and the planners would bring torch.
_LEFT_OUT = ("server.__main__", "server.run.asgi", "server.insights.planning.")
_BESIDE_THE_SERVER = ("django.db.backends.postgresql.base", "tests.faults.phone", "tests.live_school")
# Read during an import, one of these would keep the fork server's value in every installation.
_EACH_INSTALLATIONS_OWN = {"BACKUPS", "BACKUP_DAYS", "BEHIND_PROXY", "MAIL", "RETENTION_DAYS", "SECRET_KEY", "STORAGES"}


def _import_everything():
    set_up_django()
    for module in pkgutil.walk_packages(server.__path__, "server."):
        if not module.name.startswith(_LEFT_OUT):
            with suppress(ImportError):  # an optional part's
                import_module(module.name)
    for name in _BESIDE_THE_SERVER:
        import_module(name)
    reverse("login")  # compiles every address


def _forget_the_settings():
    """Each process then reads them from its own environment, as a new interpreter would."""
    assert not vars(settings).keys() & _EACH_INSTALLATIONS_OWN
    del connections["default"], connections.settings, sys.modules["server.settings"]
    connections._settings, settings._wrapped = None, empty


gc.disable()
with tempfile.TemporaryDirectory(prefix="cinq-preloading-") as _home:
    os.environ.update(CINQ_HOME=_home, DATABASE_URL="")
    _import_everything()
_forget_the_settings()
WorkerProcess._spawn_method = "fork"  # or a server's workers would be new interpreters
os.nice = lambda _: 0  # a worker that gave way to other tests would keep its own waiting
gc.freeze()
gc.freeze = gc.unfreeze = lambda: None  # as in tests/conftest.py
gc.enable()
