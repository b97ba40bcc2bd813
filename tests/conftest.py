"""Keeps every test away from a real installation, and seeds the property tests."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

import django.conf
import pytest
from hypothesis import settings

# Before numpy and OpenGL load. Beside other tests, threads that spin as they wait take more time than they save.
os.environ.update(LP_NUM_THREADS="0", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from server.run.startup import set_up_django
from tests.private_postgresql import MISSING, PostgreSQL

gc.disable()  # until the tests are collected
os.environ["CINQ_HOME"] = tempfile.mkdtemp(prefix="cinq-tests-")
atexit.register(shutil.rmtree, os.environ["CINQ_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "CINQ_FILES", "CINQ_BACKUPS", "CINQ_BACKUP_KEY", "CINQ_BACKUP_NIGHTS"):
    os.environ.pop(name, None)
os.environ["CINQ_TIME_ZONE"] = "UTC"
if "--postgresql" in sys.argv:  # Django reads its settings before pytest reads its options
    os.environ["CINQ_TESTS_ON_POSTGRESQL"] = "1"  # for the processes of -n, which get no arguments
if "CINQ_TESTS_ON_POSTGRESQL" in os.environ and not MISSING:
    _postgresql = PostgreSQL()
    atexit.register(_postgresql.remove)
    os.environ["DATABASE_URL"] = _postgresql.new_database()
set_up_django()
os.environ.pop("DATABASE_URL", None)  # the processes that tests start choose their own
del os.environ["DJANGO_SETTINGS_MODULE"]  # or those of -n would read the settings before this file, and share a home
django.conf.settings.WHITENOISE_AUTOREFRESH = True  # or each new test client would list every static file

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

pytest_plugins = ["tests.chromium", "tests.live_school", "tests.web_phone", "tests.windows"]

# So that the run ends with short files, and no process waits for another.
_LONGEST_FIRST = ("server/demo/test_demo", "faults/", "server/test_district", "browser/", "mobile_app/", "packaging/")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Run the in-process database tests, on PostgreSQL.")


@pytest.hookimpl(trylast=True)  # after pytest-django's own sorting
def pytest_collection_modifyitems(config, items):
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{start}") for start in _LONGEST_FIRST])
    if config.getoption("--postgresql"):
        assert MISSING or "postgresql" in django.conf.settings.DATABASES["default"]["ENGINE"]
        items[:] = filter(_is_in_process, items)
        for item in items if MISSING else []:
            item.add_marker(pytest.mark.skip(MISSING))


def _is_in_process(item):
    fixtures = set(item.fixturenames)
    return ("db" in fixtures or item.get_closest_marker("django_db")) and not fixtures & {
        "founded_school",
        "postgresql",
    }


def pytest_collection_finish():
    """Or every collection of garbage, of which the app asks for many, would walk all the modules that tests import."""
    gc.freeze()
    gc.freeze = gc.unfreeze = lambda: None
    gc.enable()


@pytest.fixture(scope="session")
def postgresql():
    if MISSING:
        pytest.skip(MISSING)
    server = PostgreSQL()
    yield server
    server.remove()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Elsewhere a missing optional part skips its tests. In CI every part is installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
    return report
