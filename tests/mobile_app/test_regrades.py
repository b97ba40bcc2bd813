"""A regrade, between real phone stores and a real server."""

import subprocess
import sys

from mobile_app.device.study import DeviceStudy
from notions.learner.brief import Brief
from notions.learner.progress import past_sittings
from tests.answering import move_key
from tests.blocking import sync
from tests.mobile_app.playing import answer, take_quiz

# The studio's own functions, in a process with the school's database.
FIX = """
import sys
from pathlib import Path
from server.run.startup import open_database
open_database()
from server.lifecycle.backups.making import back_up
from server.courses.drafts import find_course
from server.run.demo.school import import_course
from server.releases.publishing import publish
from server.traces.regrade_orders import key_history, order_regrade
from server.traces.regrading import regrade_course
import_course(Path(sys.argv[1]), "sums")
publish(course := find_course("sums"), content=True)
back_up(Path(sys.argv[2]))
for number in range(12):
    history = key_history(course, f"adding-{number}")
    order_regrade(course, history.draft.id, history.earlier[0].item, history.draft.item, "Expert")
regrade_course(course)
"""


def marks(study):
    """Of the first quiz, as the past quizzes show it; and how many answers the learner counts, and as right."""
    days = study.learner.days.values()
    first = past_sittings(study.records_of(study.past_sittings()))[-1]
    return first.right, sum(day.answers for day in days), sum(day.right for day in days)


def test_a_regrade_reaches_every_phone_through_snapshots_an_open_quiz_and_a_restore(
    school, phone, tmp_path, monkeypatch
):
    monkeypatch.setattr("notions.learner.snapshot.WORTH_KEEPING", 1)
    first = phone()
    take_quiz(first, verdicts=[True] * 5)
    sync(first.profile)
    second = phone("tablet")
    answer(first, first.start(Brief.of_chapter("adding")))
    move_key(school.course_folder, "wrong", question=None)
    second.catch_up()
    second.rest()
    assert marks(second) == (5, 5, 5)

    subprocess.run(
        [sys.executable, "-c", FIX, school.course_folder, tmp_path / "b.zip"], env=school.environment, check=True
    )
    monkeypatch.setattr("mobile_app.device.sync.awaited", lambda _: [])
    sync(second.profile)
    assert marks(second) == marks(DeviceStudy(second.profile, "sums")) == (0, 5, 0)  # on the release with the old key
    monkeypatch.undo()
    for study in first, second:
        sync(study.profile)
    assert marks(first) == marks(second) == (0, 6, 0)
    assert len(DeviceStudy(first.profile, "sums").resume().answers) == 1

    school.server.stop()
    school.cinq("restore", tmp_path / "b.zip")  # made before the regrade was ordered
    school.server.start()
    for study in first, second:
        sync(study.profile)
    assert marks(first) == marks(second) == marks(phone("new")) == (0, 6, 0)
    assert school.query("SELECT count(*), sum(correct) FROM traces_record WHERE kind = 'answer'") == [(6, 0)]
    assert school.query("SELECT count(*) FROM traces_refusedrecord") == [(0,)]
    assert len({record.id for study in (first, second) for record in study.profile.store.records("sums")}) == 6 + 6 + 2
