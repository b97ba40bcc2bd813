"""What syncing costs a server that already holds a million simulated answers, beside Anki's sync server."""

import atexit
import json
import os
import random
import resource
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from loopback import HOST, cpu_seconds, fall_silent, fire, http_post, scratch_home, timed_syncs
from report import Figure, Options, at_least, at_most, note, run

from mobile_app.device.background import finish
from mobile_app.device.folder import Device
from mobile_app.device.sync import sync
from notions.course.release import Release
from notions.learner.assignment import Kind
from notions.learner.records import Answer, to_plain
from server.infra.launching import module_command
from server.run.demo.server_process import ServerProcess
from server.run.serving import free_port

if TYPE_CHECKING:
    from big_school import BigSchool

_BACKLOG = 20_000  # answers
_ROUND_TRIP, _LONGEST_SILENCE = 0.1, 150  # seconds


def finish_quizzes(school: "BigSchool", port: int, moments: list[float]) -> tuple[list[float], int]:
    """Each student syncs one quiz. Returns their waits, and how many did not have all seven records stored."""
    students, quizzes = school.students[: len(moments)], [school.quizzes(1) for _ in moments]
    held = {"releases": {school.release.manifest.course: school.release.id}}
    messages = [
        {"clock": time.time() + at, "cursor": student.cursor, "records": [to_plain(record) for record in quiz]} | held
        for student, quiz, at in zip(students, quizzes, moments, strict=True)
    ]
    requests = [http_post("/api/sync", each, student.token) for each, student in zip(messages, students, strict=True)]
    waits, replies = zip(*fire(port, requests, moments), strict=True)
    for student, reply in zip(students, replies, strict=True):
        if reply.startswith(b"HTTP/1.1 200"):
            student.cursor = json.loads(reply[reply.index(b"{") : reply.rindex(b"}") + 1])["cursor"]  # in one chunk
    return list(waits), sum(reply.count(b'"stored"') != 7 for reply in replies)


def crowd(name: str, school: "BigSchool", port: int, quizzes: int, seconds: float) -> Iterator[Figure]:
    rng = random.Random(name)
    waits, failures = finish_quizzes(school, port, [rng.uniform(0, seconds) for _ in range(quizzes)])
    yield at_most(f"{quizzes:,} quizzes {name}: failures", failures, 0)
    name, p99 = f"{quizzes:,} quizzes {name}: p99 ms", 1000 * float(np.percentile(waits, 99))
    yield at_most(name, p99, 250) if seconds else Figure(name, p99)


def whole_school(school: "BigSchool", server: ServerProcess, seconds: float) -> Iterator[Figure]:
    before, quizzes = cpu_seconds(server.pid), len(school.students)
    yield from crowd(f"over {seconds:g} s", school, server.port, quizzes, seconds)
    yield Figure("a finished quiz: server CPU ms", 1000 * (cpu_seconds(server.pid) - before) / quizzes)


def beside_anki(school: "BigSchool", server: ServerProcess, folder: Path) -> Iterator[Figure]:
    from big_school import PASSWORD

    profile = finish(Device(folder / "phone").sign_in(server.address, school.students[0].username, PASSWORD))
    finish(sync(profile))

    def sync_through(port: int) -> None:
        profile.change_account(address=f"http://{HOST}:{port}")
        finish(sync(profile))

    requests, seconds = timed_syncs(
        server.port, _ROUND_TRIP, lambda: profile.store.add(school.quizzes(1)), sync_through
    )
    school.students[0].cursor = profile.store.get("cursor")
    yield at_most("a finished quiz: requests", requests, 1)
    yield Figure("a finished quiz, with a round trip of 100 ms: ms", 1000 * seconds)
    if not find_spec("anki"):
        note("Left out, for want of the bench group: Anki")
        return
    from anki_peer import measure_anki

    anki_requests, anki_seconds = measure_anki(folder, _ROUND_TRIP)
    yield Figure("Anki, a finished quiz: requests", anki_requests)
    yield Figure("Anki, a finished quiz, with a round trip of 100 ms: ms", 1000 * anki_seconds)
    yield at_least("a finished quiz, with a round trip of 100 ms: times faster than Anki", anki_seconds / seconds, 3)


def backlog_rate(school: "BigSchool", server: ServerProcess, folder: Path) -> float:
    from big_school import PASSWORD

    profile = finish(Device(folder / "phone").sign_in(server.address, school.students[1].username, PASSWORD))
    finish(sync(profile))
    profile.store.add(record for record in school.quizzes(_BACKLOG // 5) if isinstance(record, Answer))
    began = time.perf_counter()
    finish(sync(profile))
    seconds = time.perf_counter() - began
    school.students[1].cursor = profile.store.get("cursor")
    return (_BACKLOG - profile.store.unsent_answers()) / seconds


def sign_ins(school: "BigSchool", port: int) -> Iterator[Figure]:
    from big_school import PASSWORD

    requests = [http_post("/api/sign-in", {"username": s.username, "password": PASSWORD}) for s in school.students[:30]]
    waits, replies = zip(*fire(port, requests, [0] * 30), strict=True)
    yield at_most("30 sign-ins at once: failures", sum(b'"token"' not in reply for reply in replies), 0)
    yield at_most("30 sign-ins at once: seconds", max(waits), 1)


def silent_phones(school: "BigSchool", server: ServerProcess) -> Iterator[Figure]:
    """Each holds one of a worker's 16 threads. A few must delay nobody, and many must not stop the server for good."""
    request = http_post("/api/sync", {"clock": 0}, school.students[0].token)
    with ExitStack() as phones:
        for count, more in (8, 8), (80, 72):
            for _ in range(more):
                phones.enter_context(fall_silent(server.port, request))
            began = time.perf_counter()
            while finish_quizzes(school, server.port, [0] * 10)[1] and time.perf_counter() - began < _LONGEST_SILENCE:
                time.sleep(1)
            name = f"10 quizzes, after {count} phones fall silent in mid-upload: seconds"
            yield Figure(name, time.perf_counter() - began)


def refit(school: "BigSchool", port: int, seconds: float) -> Iterator[Figure]:
    from server.courses.parts import Parts
    from server.run.demo.school import COURSE

    cinq = module_command("server")
    began = time.perf_counter()
    with subprocess.Popen([*cinq, "refit", COURSE, "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        yield from crowd(f"over {seconds:g} s, during a refit", school, port, len(school.students) // 5, seconds)
        overlapped = job.poll() is None
        answers = json.loads(job.communicate()[0])["answers"]
    pushed = json.loads(subprocess.run([*cinq, "publish", COURSE, "--json"], capture_output=True, check=True).stdout)
    yield at_least("the refit outlasted those quizzes, and was published", overlapped and pushed["new_models"], 1)
    yield at_most(f"from {answers:,} answers to a release: seconds", time.perf_counter() - began, 60)
    new = Release(pushed["digest"], Parts(COURSE).read)
    refresh = sum(len(Parts(COURSE).read(digest)) for digest in new.digests - school.release.digests)
    yield at_most("a parameter refresh of the sample course: kB", refresh / 1000, 150)


def set_work(school: "BigSchool") -> None:
    """A test and some chapters for every class, since each sync carries them."""
    from server.assignments.models import Assignment
    from server.assignments.setting import Terms, save
    from server.courses.drafts import find_course

    course = find_course(school.release.manifest.course)
    terms = Terms(
        chapters=list(school.release.outline.pools)[:3], classes=list(course.classes.all()), opens=time.time()
    )
    for kind in Kind:
        save(Assignment(course=course, kind=kind), terms)


def past_answers(school: "BigSchool", folder: Path, count: int) -> Iterator[Figure]:
    rng = random.Random(0)
    questions = [school.release.question(place).id for place in range(len(school.release.outline.bank))]
    rows = (f"past-{row // 200},{rng.choice(questions)},{rng.randrange(2)}\n" for row in range(count))
    (path := folder / "past.csv").write_text("student,item,correct\n" + "".join(rows))
    began = time.perf_counter()
    command = module_command("server", "import-answers", path, "--course", school.release.manifest.course)
    subprocess.run(command, capture_output=True, check=True)
    yield Figure(f"cinq import-answers, {count:,} simulated answers: seconds", time.perf_counter() - began)


def stored_sizes(options: Options) -> Iterator[Figure]:
    """The table and its indexes as they were filled. An answer's own size is what is left without the other records."""
    big_school(options)
    from django.db import connection

    def size(database: sqlite3.Connection) -> float:
        tables = "SELECT name FROM sqlite_master WHERE tbl_name = 'traces_record'"
        return float(database.execute(f"SELECT sum(pgsize) FROM dbstat WHERE name IN ({tables})").fetchone()[0])

    with closing(sqlite3.connect("")) as copy:
        connection.connection.backup(copy)
        ((answers,),) = copy.execute("SELECT count(*) FROM traces_record WHERE kind = 'answer'")
        yield Figure("bytes an answer, with its share of its quiz's end and suggestions", size(copy) / answers)
        copy.executescript("DELETE FROM traces_record WHERE kind != 'answer'; VACUUM")
        yield at_most("bytes an answer, with indexes, after the nightly VACUUM", size(copy) / answers, 200)


@cache
def big_school(options: Options) -> tuple["BigSchool", Path]:
    """One for all the parts, since a process has one database."""
    atexit.register((kept := ExitStack()).close)
    folder = kept.enter_context(scratch_home())
    from big_school import BigSchool

    students, answers = (1000, 100_000) if options.quick else (10_000, 1_000_000)
    note(f"Storing {answers:,} simulated answers")
    school = BigSchool(students, answers)
    set_work(school)
    return school, folder


@contextmanager
def serving(school: "BigSchool") -> Iterator[ServerProcess]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))
    with ServerProcess(free_port(HOST, 0), workers=min(os.cpu_count() or 1, 4)) as server:
        finish_quizzes(school, server.port, [number / 100 for number in range(300)])  # until every worker has loaded
        yield server


def quizzes(options: Options) -> Iterator[Figure]:
    school, folder = big_school(options)
    with serving(school) as server:
        yield from whole_school(school, server, 3 if options.quick else 30)
        yield from beside_anki(school, server, folder)
        yield from crowd("all at once", school, server.port, len(school.students) // 5, 0)
        yield from sign_ins(school, server.port)


def bulk(options: Options) -> Iterator[Figure]:
    school, folder = big_school(options)
    with serving(school) as server:
        yield from refit(school, server.port, 1 if options.quick else 10)
        yield Figure("a backlog from a real phone store: answers a second", backlog_rate(school, server, folder))
    yield from past_answers(school, folder, 10 * len(school.students))


def silence(options: Options) -> Iterator[Figure]:
    if options.quick or sys.platform != "linux":
        note("Left out, since it takes a minute and needs Linux: phones that fall silent")
        return
    school, _ = big_school(options)
    with serving(school) as server:
        yield from silent_phones(school, server)


if __name__ == "__main__":
    run(__doc__, {"size": stored_sizes, "quizzes": quizzes, "bulk": bulk, "silence": silence})
