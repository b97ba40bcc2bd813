"""Makes the fixture of what today's version stores, from simulated data: python -m tests.formats.make NUMBER

A version that changes a database takes the next number, whether or not the format of releases changes too. Once it is
out its fixture never changes, since it stands for the schools and phones that hold it.
"""

import json
import os
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

import click

from irt.items import above_guessing
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.course.release import pack
from notions.learner.brief import Brief
from notions.learner.mastery import mastery
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent
from tests import builders
from tests.blocking import sync
from tests.formats.fixtures import FOLDER, FORMATS, PASSWORD
from tests.live_school import School

_STUDENTS, _QUIZZES, _DAY = 40, 12, 86_400  # enough answers for both networks


def make(number, folder, now):
    school = School(folder, {"pupil": PASSWORD})
    school.cinq("import", builders.write_folder(school.course_folder), "--course", "sums")
    school.cinq("publish", "sums")
    _found_and_fit(now)
    with school.server:
        recorded = _study(school, now)
    _back_up(school, FOLDER / f"{number}-backup.zip")
    databases = [school.home / "cinq.sqlite3", *(folder / "phone").glob("*.sqlite3")]
    for path in databases:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
    parts = [*(school.home / "files" / "sums").iterdir(), *(folder / "phone" / "parts").iterdir()]
    with ZipFile(FOLDER / f"{number}.zip", "w", ZIP_LZMA) as archive:
        for path in sorted(databases + parts):
            assert str(folder).encode() not in path.read_bytes(), f"{path.name} names this machine's folders"
            archive.write(path, path.relative_to(folder))
    (FOLDER / f"{number}.json").write_text(json.dumps(recorded, indent=1) + "\n")


def _back_up(school, path):
    """Without the server's keys, which have no place in a repository."""
    from server.lifecycle.backups.archive import HOME_FILES
    from server.lifecycle.backups.making import back_up

    for name in HOME_FILES:
        (school.home / name).unlink(missing_ok=True)
    back_up(path).chmod(0o644)


def _found_and_fit(now):
    """Publishes every layer, whether or not it beats the labels. One of the simulated students stays."""
    from irt.fitting.tracer.stack import fit_stack
    from server.run.startup import open_database

    open_database()
    from django.db import connections

    from server.accounts.models import Origin, Role
    from server.accounts.people import add_user, student_without_sign_in
    from server.classes.enrolment import add_class, enrol
    from server.courses.drafts import find_course
    from server.courses.parts import Parts
    from server.fitting.evidence import load_evidence
    from server.releases.models import live_release
    from server.releases.publishing import publish
    from server.traces import log

    course, save = find_course("sums"), Parts("sums").save
    release = live_release(course).open()
    outline, times = release.outline, [now - 3 * _DAY * quiz for quiz in range(_QUIZZES, 0, -1)]
    students = [student_without_sign_in(f"simulated-{n}", f"Student {n}", Origin.SIMULATED) for n in range(_STUDENTS)]
    for student in students:
        student.save()
        records = SimulatedStudent(student.username, 7, outline).study(Learner.new(release, 7), times)
        log.append(student.pk, [log.entry(record, vouched=True) for record in records], 7, now)
    models = fit_stack(outline.bank, load_evidence("sums", outline).answers, outline.parameters(), None, 0, print)
    networks = {name: save(onnx).digest for name, onnx in models.networks.items()}
    course.fits.create(parameters=save(pack(models.parameters)).digest, networks=networks, report={})
    publish(course, models=True)
    for student in students[1:]:
        student.delete()
    enrol(add_class("7A", 7, [course]), students[0], add_user("pupil", Role.STUDENT, PASSWORD))
    connections.close_all()


def _study(school, now):
    """Eight quizzes that the server has, then one and a part of another that it has not."""
    device, rng, answers = Device(school.home.parent / "phone"), random.Random(0), {}
    profile = school.sign_in(device, "pupil")
    profile.want("sums")
    sync(profile)
    for quiz in range(10):
        study = DeviceStudy(profile, "sums", lambda quiz=quiz: now - (10 - quiz) * _DAY)
        study.catch_up()
        study.rest()
        sitting = study.start(Brief.of_chapter(builders.CHAPTERS[quiz % 4].id))
        for _ in range(2 if quiz == 9 else 5):
            question, is_right = sitting.release.question(sitting.next_pick().place), rng.random() < 0.7
            sitting = study.answer(sitting, question, (question.choices[not is_right].id,), seconds=5)
            answers[sitting.answers[-1].id] = f"{question.id} {'right' if is_right else 'wrong'}"
        if sitting.finished:
            study.close(sitting)
        if quiz < 8:
            sync(profile)
    ((records,),) = school.query("SELECT count(*) FROM traces_record")
    recorded = {"now": now, "release": study.release.id, "server records": records, "unsent": 7, "answers": answers}
    return recorded | {"mastery": levels(study, now)}


def levels(study, now):
    """What the release's own models predict of each notion, which no later version may change, and its evidence."""
    pools, guessing = study.release.outline.notion_pools, study.release.tracer.items.c
    known = {name: above_guessing(study.learner.chances(pool, now), guessing[pool]) for name, pool in pools.items()}
    return {name: [known[name].mean(), each.questions] for name, each in mastery(study.learner, pools, now).items()}


@click.command()
@click.argument("number", type=click.IntRange(1))
def main(number):
    if number in FORMATS:
        raise click.UsageError(f"Fixture {number} exists, and stands for what users hold. Take the next number.")
    with tempfile.TemporaryDirectory() as name:
        for variable in ("DATABASE_URL", "CINQ_FILES", "CINQ_BACKUPS"):
            os.environ.pop(variable, None)
        os.environ["CINQ_HOME"] = str(Path(name, "home"))
        make(number, Path(name), time.time())


if __name__ == "__main__":
    main()
