"""The app on one core, with a generated course of 1,600 chapters and a simulated student of 10,000 answers.

Then every screen: there, on the sample course, and with ten times the answers. The part `web` is the web app.
Linux only.
"""

import compileall
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import big_phone
import numpy as np
import phone_web
from big_course import GRADE, big_course, fitted_models
from phone_sync import cpu_seconds, syncing
from report import Figure, Options, at_most, note, run

from mobile_app.device.profile import Account, Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.study import DeviceStudy
from notions.advice.result import result_of
from notions.authoring.responses import respond
from notions.course.content import Course
from notions.course.outline import Outline
from notions.formats.folder.reader import read_course
from notions.learner import snapshot
from notions.learner.brief import PLACEMENT, Brief
from notions.learner.state import Learner
from notions.quiz.question_pools import review_brief
from notions.quiz.sitting import Sitting
from server.run import demo
from server.run.demo.chromium import PROGRAM

_SLOWEST = 4  # screens that are named


def profile_in(folder: Path) -> Profile:
    shelf = Shelf(folder / "parts")
    return Profile(Store(folder / f"student-{'0' * 32}.sqlite3"), shelf)


def engine(learner: Learner, count: int) -> Iterator[Figure]:
    rng, outline, now = random.Random(0), learner.release.outline, time.time()
    briefs = [Brief.of_chapter(chapter) for chapter in rng.choices(list(outline.pools), k=count)]
    briefs += [Brief.of_notion(notion) for notion in rng.choices(list(outline.notion_pools), k=count // 5)]
    briefs += [PLACEMENT, review_brief(learner, now)] * (count // 10)
    steps, results = [], []
    for number, brief in enumerate(briefs):
        sitting = Sitting.start(str(number), learner, brief, now)
        pick = sitting.next_pick()
        while not sitting.finished:
            question = sitting.release.question(pick.place)
            answer = sitting.answer(question, respond(question, rng.random() < 0.6, rng), "id", now, 1)
            began = time.perf_counter()
            sitting = sitting.after(answer)
            pick = pick if sitting.finished else sitting.next_pick()
            steps.append(time.perf_counter() - began)
        began = time.perf_counter()
        result_of(sitting)
        results.append(time.perf_counter() - began)
    yield Figure("update the learner and choose the next question: median ms", 1000 * median(steps))
    yield at_most("update the learner and choose the next question: p99 ms", 1000 * np.percentile(steps, 99), 2)
    yield at_most("strategy and ranking: p99 ms", 1000 * np.percentile(results, 99), 10)


def probe(*arguments: object, script: str = "phone_probe.py", **environment: str) -> Any:
    """With its moments counted from when the process was started."""
    began = time.time()
    command = [sys.executable, Path(__file__).with_name(script), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, env=os.environ | environment)
    if done.returncode:
        raise RuntimeError(done.stderr.decode())
    seen = json.loads(done.stdout)
    return {name: value - began if name in ("drawn", "loaded") else value for name, value in seen.items()}


def app(folder: Path, quick: bool) -> Iterator[Figure]:
    for package in ("irt", "mobile_app", "notions"):  # an installed app has its bytecode
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    starts = [(probe("empty", folder), probe("start", folder)) for _ in range(3 if quick else 9)]
    empty, drawn = (median(pair[side]["drawn"] for pair in starts) for side in (0, 1))
    yield Figure("cold start, an empty Kivy window: seconds", empty)
    yield Figure("cold start, the home screen drawn: seconds", drawn)
    yield at_most("cold start, as a multiple of the empty window's", drawn / empty, 1.5)
    yield Figure("cold start, the engine loaded behind it: seconds", median(pair[1]["loaded"] for pair in starts))
    seen = probe("taps", folder, quizzes := 2 if quick else 10)
    yield Figure("tap to the next question drawn: median ms", 1000 * median(seen["to_question"]))
    yield at_most(
        f"tap to the next question drawn: worst of {len(seen['to_question'])}, ms", 1000 * max(seen["to_question"]), 50
    )
    yield Figure("tap to the result drawn: median ms", 1000 * median(seen["to_result"]))
    yield Figure("peak memory of an empty Kivy window, with software OpenGL: MB", starts[0][0]["megabytes"])
    yield at_most("peak memory of the app, with software OpenGL: MB", seen["megabytes"], 200)
    for copy in ("flushed", "undrawn"):
        shutil.copytree(folder, folder.with_name(copy))
    with ThreadPoolExecutor() as pool:  # together, since neither is timed
        flushed = pool.submit(probe, "taps", folder.with_name("flushed"), quizzes, "flushed")
        undrawn = pool.submit(probe, "taps", folder.with_name("undrawn"), quizzes, KIVY_GL_BACKEND="mock")
    yield Figure("peak memory of the app, if each frame is flushed: MB", flushed.result()["megabytes"])
    yield Figure("peak memory of the app, with that driver loaded but not drawing: MB", undrawn.result()["megabytes"])


def replay(profile: Profile, answers: int) -> Iterator[Figure]:
    study = DeviceStudy(profile, big_phone.COURSE)
    seconds = cpu_seconds(lambda: (study.catch_up(), study.rest()))
    yield Figure(f"replay {answers:,} answers, as after a new release: CPU seconds", seconds)
    frozen = snapshot.freeze(learner := study.learner)
    yield Figure("make a snapshot of them: CPU ms", 1000 * cpu_seconds(lambda: snapshot.freeze(learner)))
    seconds = cpu_seconds(lambda: snapshot.thaw(frozen, learner.release, learner.grade))
    yield Figure("start from that snapshot: CPU ms", 1000 * seconds)


def screens(whose: str, folder: Path) -> Iterator[Figure]:
    seconds: dict[str, float] = probe(folder, script="phone_screens.py")
    yield Figure(f"{whose}, median of {len(seconds)} screens: CPU ms", 1000 * median(seconds.values()))
    for name in sorted(seconds, key=lambda name: -seconds[name])[:_SLOWEST]:
        yield Figure(f"{whose}, {name}: CPU ms", 1000 * seconds[name])


def student_of(course: Course, grade: int, answers: int, folder: Path, address: str) -> Profile:
    profile = profile_in(folder)
    profile.set_account(Account(address, "simulated", "Simulated", "token"))
    profile.store.set("grade", grade)
    release = big_phone.install(profile, course, fitted_models(Outline.of(course)))
    big_phone.add_history(profile, release, answers, grade)
    return profile


def sample(folder: Path, address: str, quick: bool) -> Iterator[Figure]:
    course = read_course(Path(demo.__file__).parent / "course")
    profile = student_of(course, course.chapters[len(course.chapters) // 2].grade, 500, folder, address)
    size = sum(path.stat().st_size for path in (folder / "parts").iterdir())
    yield at_most("the sample course's release, with all three layers: MB", size / 1e6, 2)
    if not quick:
        big_phone.add_tasks(profile, 10)
        yield from screens("the sample course", folder)


@contextmanager
def big_student(options: Options) -> Iterator[tuple[Path, Profile, int]]:
    """A scratch folder, the student in its `phone`, and their number of answers. From here on, one core is used."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    chapters, questions, answers = (160, 3000, 1000) if options.quick else (1600, 30_000, 10_000)
    # The phone is offline: its school's port is held, and nothing listens there.
    with tempfile.TemporaryDirectory() as name, socket.socket() as school:
        school.bind(("127.0.0.1", 0))
        scratch, address = Path(name), f"http://127.0.0.1:{school.getsockname()[1]}"
        note(f"Generating {chapters:,} chapters, {questions:,} questions and {answers:,} simulated answers")
        yield scratch, student_of(big_course(chapters, questions), GRADE, answers, scratch / "phone", address), answers


def web(options: Options) -> Iterator[Figure]:
    if not PROGRAM:
        note("Left out, for want of Chromium: the web app")
        return
    with big_student(options) as (scratch, profile, answers):
        (study := DeviceStudy(profile, big_phone.COURSE)).catch_up()
        study.rest()
        address, figures = phone_web.first_visit(browser := scratch / "browser", scratch / "school")
        yield from figures
        yield from phone_web.offline("the sample course", browser, address, options.quick)
        phone_web.put_in(browser, address, scratch / "phone")
        yield from phone_web.offline(f"{answers:,} answers", browser, address, options.quick)


def kivy(options: Options) -> Iterator[Figure]:
    with big_student(options) as (scratch, profile, answers):
        folder, address = scratch / "phone", profile.account.address
        yield from replay(profile, answers)
        yield from engine(DeviceStudy(profile, big_phone.COURSE).learner, 50 if options.quick else 400)
        yield from syncing(profile, profile_in(scratch / "new"))
        yield from app(folder, options.quick)
        big_phone.add_tasks(profile, 100)
        yield from screens(f"{answers:,} answers", shutil.copytree(folder, scratch / "copy"))
        if not options.quick:
            big_phone.repeat_history(profile, 10)
            yield from replay(profile, 10 * answers)
            yield from screens(f"{10 * answers:,} answers", folder)
        yield from sample(scratch / "sample", address, options.quick)


if __name__ == "__main__":
    run(__doc__, {"kivy": kivy, "web": web})
