"""A real installation in a temporary folder: the `cinq` command, a server process and its SQLite database."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from server.demo.server_process import HOST, ServerProcess
from server.serving import free_port
from tests import builders


class School:
    """Has the course `sums`, published, and a grade 7 class with the students `ada` and `ben`."""

    def __init__(self, folder, passwords=None):
        self.home = folder / "home"
        self.course_folder = folder / "course"
        self.passwords = dict(passwords or {})
        self.environment = os.environ | {"CINQ_HOME": str(self.home)}
        self.server = ServerProcess(free_port(HOST, 0), self.environment)

    def run(self, *arguments):
        command = [sys.executable, "-m", "server", *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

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
        return device.sign_in(self.server.address, username, self.passwords[username])


@pytest.fixture(scope="session")
def founded_school(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("founded"))
    school.cinq("import", builders.write_folder(school.course_folder), "--course", "sums")
    school.cinq("publish", "sums")
    school.cinq("add-class", "7A", "--grade", 7, "--course", "sums")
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
