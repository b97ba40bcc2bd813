"""A school in the test database, and phones that speak to it through Django's test client."""

import json
import time
from functools import cache, partial

import pytest
from click.testing import CliRunner
from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client, override_settings

from notions.learner.records import new_id
from server.accounts.models import User
from server.accounts.tokens import issue_token
from server.courses.drafts import find_course, load_draft
from server.infra.jobs import queue, training
from server.releases.models import live_release
from server.run.cli import main
from tests import builders
from tests.live_school import found_sums
from tests.server.snapshot import Snapshot


class Admin:
    """Runs `cinq` in this process."""

    def run(self, *arguments, input=None):
        return CliRunner().invoke(main, [str(each) for each in arguments], input=input, catch_exceptions=False)

    def __call__(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    def refusal(self, *arguments):
        done = self.run(*arguments, "--json")
        assert (done.exit_code, done.stdout, done.stderr.count("Error: ")) == (1, "", 1)
        return done.stderr.partition("Error: ")[2]


class Phone:
    def __init__(self, username):
        self.user = User.objects.get(username=username)
        self.client = Client(headers={"Authorization": f"Bearer {issue_token(self.user)}"})

    def post(self, body):
        return self.client.post("/api/sync", body, content_type="application/json")

    def sync(self, *records, **fields):
        response = self.post({"clock": time.time(), "records": records} | fields)
        assert response.status_code == 200, response.content
        return response.json()

    def part(self, course, digest):
        return self.client.get(f"/api/courses/{course}/parts/{digest}")


def storages_in(folder):
    files = settings.STORAGES["default"]
    return settings.STORAGES | {"default": files | {"OPTIONS": files["OPTIONS"] | {"location": folder}}}


@cache
def _migrations():
    """Every command would read them all again."""
    return MigrationExecutor(connection)


@pytest.fixture
def cinq(db, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("server.run.startup.MigrationExecutor", lambda _: _migrations())
    settings.STORAGES = storages_in(tmp_path / "files")
    return Admin()


@pytest.fixture
def train_next(monkeypatch):
    """Call it to run the next training job, in this process, since no other can see the test's database."""
    monkeypatch.setattr(training, "_in_child", lambda work, key, job, _wanted: training._outcome(work, key, job))
    return partial(queue.run_next, "training")


@pytest.fixture
def folder(tmp_path):
    return builders.write_folder(tmp_path / "course")


@pytest.fixture(scope="session")
def founded_sums(django_db_setup, django_db_blocker, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sums")
    with django_db_blocker.unblock(), override_settings(STORAGES=storages_in(folder / "files")):
        found_sums(Admin(), folder / "course")
        Admin()("add-user", "ada", "--class", "7A")
        return Snapshot(folder / "files")


@pytest.fixture
def sums(founded_sums, cinq, folder, tmp_path):
    """The course in `folder`, published, and taken by the class 7A, which has the student `ada`."""
    founded_sums.restore(tmp_path / "files")
    return find_course("sums")


@pytest.fixture
def phone_of(db):
    return Phone


@pytest.fixture
def phone(sums):
    return Phone("ada")


@pytest.fixture
def answer(sums):
    """Call it for an answer as a phone sends it. Every question has the choices `right` and `wrong`."""
    questions, release = {each.id: each for each in load_draft(sums).questions}, live_release(sums).digest

    def build(question="adding-0", pick="right", **fields):
        asked = questions[question]
        return {
            "kind": "answer",
            "id": new_id(),
            "course": "sums",
            "time": 1_700_000_000.0,
            "sitting": "first",
            "position": 0,
            "question": question,
            "version": asked.version,
            "release": release,
            "response": [choice.id for choice in asked.choices if choice.text == pick],
            "correct": pick == "right",
        } | fields

    return build


@pytest.fixture
def edit(folder):
    """Call it to replace the first `old` in a file of the course folder."""

    def replace(name, old, new):
        text = (folder / name).read_text()
        assert old in text
        (folder / name).write_text(text.replace(old, new, 1))

    return replace


@pytest.fixture
def admin(cinq, sums, client):
    cinq("add-user", "head", "--role", "admin")
    client.force_login(User.objects.get(username="head"))
    return client
