"""Keeps every test away from a real installation, and seeds the property tests."""

import atexit
import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from server.startup import set_up_django

os.environ["CINQ_HOME"] = tempfile.mkdtemp(prefix="cinq-tests-")
os.environ.pop("DATABASE_URL", None)
atexit.register(shutil.rmtree, os.environ["CINQ_HOME"], ignore_errors=True)
set_up_django()

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("quick")

pytest_plugins = ["tests.live_school", "tests.windows"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Elsewhere a missing optional part skips its tests. In CI every part is installed, so a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
    return report
