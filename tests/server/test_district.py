"""Two servers and a worker, as real processes that share a real PostgreSQL and one folder."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from itertools import count

import psycopg
import pytest

from notions.learner.records import new_id
from server.infra.launching import module_command
from server.run.demo.server_process import HOST
from tests import builders
from tests.live_school import School
from tests.waiting import until

STUDENTS = ("ada", "ben", "cy")


@contextmanager
def running(school, *arguments):
    """A new interpreter, in a process group of its own, which stands for its machine."""
    process = subprocess.Popen(module_command("server", *arguments), env=school.environment, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def ask(port, path, message=None, token=""):
    """The reply's status and JSON. No status if the server is gone."""
    with suppress(OSError, HTTPException), closing(HTTPConnection(HOST, port, timeout=60)) as connection:
        body = json.dumps(message) if message else None
        connection.request("POST" if message else "GET", path, body, {"Authorization": f"Bearer {token}"})
        response = connection.getresponse()
        return response.status, json.loads(response.read())
    return None, None


class District(School):
    def __init__(self, folder, url):
        super().__init__(folder)
        self.url, self.files = url, folder / "shared-files"
        self.environment |= {"DATABASE_URL": url, "CINQ_FILES": str(self.files)}
        self.ports, self.servers, self.tokens = [], [], {}

    def query(self, sql, *values):
        with psycopg.connect(self.url) as database:
            return database.execute(sql, values).fetchall()

    def found(self):
        answers = builders.write_answers(self.course_folder.with_name("simulated.csv"), 60)
        self.passwords = {name: self.cinq("add-user", name)["password"] for name in STUDENTS}
        self.cinq("import", builders.write_folder(self.course_folder), "--course", "sums")
        self.cinq("import-answers", answers, "--course", "sums")
        self.cinq("open", "sums")
        self.cinq("publish", "sums")

    def sync(self, port, student, *records):
        return ask(port, "/api/sync", {"clock": time.time(), "records": records}, self.tokens[student])


@pytest.fixture(scope="module")
def district(postgresql, tmp_path_factory):
    """Its servers and its first command all start together, on an empty database."""
    district = District(tmp_path_factory.mktemp("district"), postgresql.new_database())
    with ExitStack() as machines:
        reserved = district.server, district.new_server()
        district.ports = [each.port for each in reserved]
        for port in district.ports:
            options = "--port", port, "--workers", 1, "--no-worker"
            district.servers.append(machines.enter_context(running(district, "serve", *options)))
        district.found()
        for port, server in zip(district.ports, district.servers, strict=True):
            until(lambda port=port, server=server: server.poll() is not None or ask(port, "/api/health")[0] == 200)
            assert server.poll() is None
        for name, password in district.passwords.items():
            _, reply = ask(district.ports[0], "/api/sign-in", {"username": name, "password": password})
            district.tokens[name] = reply["token"]
        yield district


def test_a_worker_killed_as_it_publishes_leaves_the_live_release_and_frees_the_course(district):
    district.cinq("schedule", "sums", "--every", 1)
    live = district.query("SELECT digest FROM releases_release WHERE live")
    with psycopg.connect(district.url) as obstacle:
        obstacle.execute("LOCK releases_release IN SHARE MODE")  # stops it at the last moment, and lets reads by
        with district.start("worker") as worker:
            until(lambda: district.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
            assert district.query("SELECT step FROM jobs_job WHERE name = 'refit sums'") == [("Building the release",)]
            worker.kill()
    district.cinq("refit", "sums")
    states = [job["state"] for job in district.cinq("jobs") if job["name"] == "refit sums"]
    assert (states, district.query("SELECT digest FROM releases_release WHERE live")) == (["done", "failed"], live)
    for port in district.ports:
        assert [(offer["release"],) for offer in district.sync(port, "ada")[1]["courses"]] == live


def test_slow_phones_hold_no_connections(district):
    head = f"POST /api/sync HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {district.tokens['ada']}\r\n"
    with ExitStack() as phones:
        for _ in range(12):
            phone = phones.enter_context(socket.create_connection((HOST, district.ports[0])))
            phone.sendall(f"{head}Content-Length: 100\r\n\r\n{{".encode())
        assert [district.sync(district.ports[0], "ben")[0] for _ in range(10)] == [200] * 10


def test_a_machine_without_the_shared_files_refuses_to_start(district, tmp_path):
    stray = School(tmp_path)
    stray.environment["DATABASE_URL"] = district.url
    done = stray.run("worker", "--once")
    assert (done.returncode, "same shared folders" in done.stderr) == (1, True)
    assert any((district.files / "sums").iterdir())


def test_health_says_503_while_the_database_is_down_and_the_server_outlives_it(district, postgresql):
    postgresql.stop()
    try:
        assert ask(district.ports[0], "/api/health") == (503, {"status": "no database"})
    finally:
        postgresql.start()
    until(lambda: ask(district.ports[0], "/api/health")[0] == 200)


def test_every_answer_is_stored_once_without_gaps_though_a_server_is_killed_under_load(district):
    ((question, version),) = district.query("SELECT question, version FROM courses_questionversion LIMIT 1")
    ((release,),) = district.query("SELECT digest FROM releases_release WHERE live")
    answer = {"kind": "answer", "course": "sums", "time": time.time(), "question": question, "version": version}
    answer |= {"release": release, "response": [], "correct": False}
    sent = {name: [] for name in STUDENTS}
    answered_by, cut_off, turns = [], [], count()
    doomed, survivor = district.ports[1], district.ports[0]

    def finish_quiz(number):
        student = STUDENTS[number % len(STUDENTS)]
        quiz = [answer | {"id": new_id(), "sitting": f"quiz{number}", "position": place} for place in range(5)]
        sent[student] += [each["id"] for each in quiz]
        for port in (doomed, survivor) if number % 2 else (survivor, doomed):  # each twice, as after a lost reply
            status, reply = district.sync(port, student, *quiz)
            if status is None and port == doomed:
                cut_off.append(number)
                continue
            assert (status, {each["status"] for each in reply["verdicts"]} <= {"stored", "already_had"}) == (200, True)
            answered_by.append(port)
            if next(turns) == 120:
                clients = "datname = current_database() AND backend_type = 'client backend'"  # not its own vacuuming
                # The least of three looks, since a connection that was just closed is listed a moment longer.
                connections = min(district.query(f"SELECT 1 FROM pg_stat_activity WHERE {clients}") for _ in range(3))
                os.killpg(district.servers[1].pid, signal.SIGKILL)
                assert len(connections) <= 2 * 6 + 6 + 1  # the servers', the worker's threads' and this one

    with district.start("worker"), ThreadPoolExecutor(40) as phones:
        list(phones.map(finish_quiz, range(180)))
    assert (set(answered_by), bool(cut_off)) == ({doomed, survivor}, True)
    for name, ids in sent.items():
        log = "SELECT number, encode(uid, 'hex') FROM traces_record JOIN accounts_user u ON u.id = student_id"
        numbers, stored = zip(*district.query(f"{log} WHERE username = %s", name), strict=True)
        assert (sorted(numbers), sorted(stored)) == (list(range(1, 301)), sorted(ids))


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_servers_own_worker_does_jobs_at_low_priority_and_ends_with_it(founded_school, tmp_path, ending):
    school = School(shutil.copytree(founded_school.home.parent, tmp_path / "school"))

    def workers():
        lines = subprocess.check_output(["ps", "-A", "-ww", "-o", "nice=,args="], text=True).splitlines()
        return [int(line.split()[0]) for line in lines if line.endswith(f"worker --parent {server.pid}")]

    with school.new_server(jobs=True) as server:
        if ending == signal.SIGTERM:
            school.cinq("refit", "sums", "--background")
            done = "SELECT 1 FROM django_tasks_database_dbtaskresult WHERE return_value LIKE '%Too few%'"
            until(lambda: school.query(done))
        until(lambda: workers() == [min(os.nice(0) + 10, 19)])
        os.kill(server.pid, ending)
        until(lambda: not workers() and ask(server.port, "/api/health")[0] is None)
