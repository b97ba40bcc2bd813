"""What syncing costs a server that already holds a million simulated answers, beside Anki's sync server."""

import json
import os
import random
import resource
import subprocess
import time
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from loopback import HOST, counting_relay, cpu_seconds, fire, http_post, scratch_home
from report import Figure, Options, at_least, at_most, note, run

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

_BACKLOG, _BACKLOGS = 20_000, 3  # answers; the best of a few tries counts, for Anki as for Cinq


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
            student.cursor = json.loads(reply.partition(b"\r\n\r\n")[2])["cursor"]
    return list(waits), sum(reply.count(b'"stored"') != 7 for reply in replies)


def crowd(name: str, school: "BigSchool", port: int, seconds: float) -> Iterator[Figure]:
    rng = random.Random(name)
    waits, failures = finish_quizzes(school, port, [rng.uniform(0, seconds) for _ in school.students])
    yield at_most(f"{len(waits):,} quizzes {name}: failures", failures, 0)
    p99 = 1000 * float(np.percentile(waits, 99))
    yield (
        at_most(f"{len(waits):,} quizzes {name}: p99 ms", p99, 250)
        if seconds
        else Figure(f"{len(waits):,} quizzes {name}: p99 ms", p99)
    )


def beside_anki(school: "BigSchool", server: ServerProcess, folder: Path, quick: bool) -> Iterator[Figure]:
    from big_school import PASSWORD

    evenly = [number / 250 for number in range(len(school.students))]
    finish_quizzes(school, server.port, evenly)  # so that no worker is still loading
    before = cpu_seconds(server.pid)
    finish_quizzes(school, server.port, evenly)
    cpu = 1000 * (cpu_seconds(server.pid) - before) / len(evenly)

    with counting_relay(server.port) as (relay, lines):
        profile = Device(folder / "phone").sign_in(f"{HOST}:{relay}", school.students[0].username, PASSWORD)
        sync(profile)
        lines.clear()
        profile.store.add(school.quizzes(1))
        sync(profile)
    rate = max(backlog_rate(school, server, folder, number) for number in range(1, 1 + _BACKLOGS))
    yield at_most("a finished quiz: round trips", len(lines), 1)
    yield Figure("a finished quiz: server CPU ms", cpu)
    yield at_least("a backlog from a real phone store: answers a second", rate, 40_000)
    if not find_spec("anki"):
        note("Left out, for want of the bench group: Anki")
        return
    from anki_peer import measure_anki

    anki = measure_anki(folder, 150 if quick else 600, _BACKLOG, _BACKLOGS)
    yield Figure("Anki, a finished quiz: round trips", anki.round_trips)
    yield Figure("Anki, a finished quiz: server CPU ms", anki.cpu_ms)
    yield Figure("Anki, a backlog: answers a second", anki.answers_per_second)
    yield at_most("a finished quiz: server CPU as a share of Anki's", cpu / anki.cpu_ms, 0.5)
    yield at_least("a backlog: speed as a multiple of Anki's", rate / anki.answers_per_second, 1)


def backlog_rate(school: "BigSchool", server: ServerProcess, folder: Path, number: int) -> float:
    from big_school import PASSWORD

    profile = Device(folder / "phone").sign_in(server.address, school.students[number].username, PASSWORD)
    sync(profile)
    profile.store.add(record for record in school.quizzes(_BACKLOG // 5) if isinstance(record, Answer))
    began = time.perf_counter()
    sync(profile)
    seconds = time.perf_counter() - began
    school.students[number].cursor = profile.store.get("cursor")
    return (_BACKLOG - profile.store.unsent_answers()) / seconds


def sign_ins(school: "BigSchool", port: int) -> Iterator[Figure]:
    from big_school import PASSWORD

    requests = [http_post("/api/sign-in", {"username": s.username, "password": PASSWORD}) for s in school.students[:30]]
    waits, replies = zip(*fire(port, requests, [0] * 30), strict=True)
    yield at_most("30 sign-ins at once: failures", sum(b'"token"' not in reply for reply in replies), 0)
    yield at_most("30 sign-ins at once: seconds", max(waits), 1)


def refit(school: "BigSchool", port: int, seconds: float) -> Iterator[Figure]:
    from server.courses.parts import Parts
    from server.run.demo.school import COURSE

    cinq = module_command("server")
    began = time.perf_counter()
    with subprocess.Popen([*cinq, "refit", COURSE, "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as job:
        yield from crowd(f"over {seconds:g} s, during a refit", school, port, seconds)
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
    from server.assignments.setting import Terms, set_assignment
    from server.courses.drafts import find_course

    course = find_course(school.release.manifest.course)
    terms = Terms(
        chapters=list(school.release.outline.pools)[:3], classes=list(course.classes.all()), opens=time.time()
    )
    for kind in Kind:
        set_assignment(course, kind, terms)


def past_answers(school: "BigSchool", folder: Path, count: int) -> Iterator[Figure]:
    rng = random.Random(0)
    questions = [school.release.question(place).id for place in range(len(school.release.outline.bank))]
    rows = (f"past-{row // 200},{rng.choice(questions)},{rng.randrange(2)}\n" for row in range(count))
    (path := folder / "past.csv").write_text("student,item,correct\n" + "".join(rows))
    began = time.perf_counter()
    command = module_command("server", "import-answers", path, "--course", school.release.manifest.course)
    subprocess.run(command, capture_output=True, check=True)
    yield Figure(f"cinq import-answers, {count:,} simulated answers: seconds", time.perf_counter() - began)


def measure(options: Options) -> Iterator[Figure]:
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))
    students, answers, seconds = (400, 100_000, 2) if options.quick else (2000, 1_000_000, 10)
    with scratch_home() as folder:
        from big_school import BigSchool

        note(f"Storing {answers:,} simulated answers")
        school = BigSchool(students, answers)
        set_work(school)
        with ServerProcess(free_port(HOST, 0), workers=min(os.cpu_count() or 1, 4)) as server:
            yield from beside_anki(school, server, folder, options.quick)
            yield from crowd(f"over {seconds} s", school, server.port, seconds)
            yield from crowd("all at once", school, server.port, 0)
            yield from sign_ins(school, server.port)
            yield from refit(school, server.port, seconds)
        yield from past_answers(school, folder, answers // 10)


if __name__ == "__main__":
    run(__doc__, measure)
