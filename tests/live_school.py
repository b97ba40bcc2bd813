"""A real installation in a temporary folder: the `cinq` command, a server process and its SQLite database."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from http.client import HTTPConnection

import pytest

from mobile_app.device.background import finish
from server.run.cli import main
from server.run.demo.server_process import HOST, ServerProcess
from server.run.startup import open_database
from tests import builders
from tests.forking import Forked, completed
from tests.ports import reserve_port


def _cinq(*arguments):
    main([str(each) for each in arguments], "cinq")


def _with_database(work, *arguments):
    open_database()
    print(json.dumps(work(*arguments)))


class ForkedServer(ServerProcess):
    def __init__(self, environment, **options):
        super().__init__(reserve_port(self), environment, **options)

    def _launch(self, *arguments):
        return Forked(self._environment, _cinq, *arguments)


class School:
    """Has the course `sums`, published, and a grade 7 class with the students `ada` and `ben`."""

    def __init__(self, folder, passwords=None):
        self.home = folder / "home"
        self.course_folder = folder / "course"
        self.passwords = dict(passwords or {})
        self.environment = os.environ | {"CINQ_HOME": str(self.home)}
        self.server = self.new_server()

    def new_server(self, **options):
        return ForkedServer(self.environment, **options)

    def run(self, *arguments):
        return completed(self.environment, _cinq, *arguments)

    def start(self, *arguments):
        """A command that keeps running, until the end of its `with` block."""
        return Forked(self.environment, _cinq, *arguments)

    def do(self, work, *arguments):
        """Calls a module's function in a process that has this school's database. What it returns must be JSON."""
        done = completed(self.environment, _with_database, work, *arguments)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def cinq(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def query(self, sql, *values):
        with closing(sqlite3.connect(self.home / "cinq.sqlite3")) as database, database:
            return database.execute(sql, values).fetchall()

    def request(self, path, message, token=""):
        """The status and body of the reply to a POST."""
        with closing(HTTPConnection(HOST, self.server.port, timeout=60)) as connection:
            connection.request("POST", path, json.dumps(message), {"Authorization": f"Bearer {token}"})
            response = connection.getresponse()
            return response.status, response.read()

    def sign_in(self, device, username="ada"):
        return finish(device.sign_in(self.server.address, username, self.passwords[username]))


def found_sums(cinq, course_folder):
    cinq("import", builders.write_folder(course_folder), "--course", "sums")
    cinq("publish", "sums")
    cinq("add-class", "7A", "--grade", 7, "--course", "sums")


@pytest.fixture(scope="session")
def founded_school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("founded"))
    found_sums(school.cinq, school.course_folder)
    for username in ("ada", "ben"):
        school.passwords[username] = school.cinq("add-user", username, "--class", "7A")["password"]
    return school


@pytest.fixture
def school(founded_school, tmp_path):
    """A copy for one test, with its server running."""
    shutil.copytree(founded_school.home.parent, tmp_path / "school")
    school = School(tmp_path / "school", founded_school.passwords)
    with school.server:
        yield school
