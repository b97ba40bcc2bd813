"""Sets work for the class 7A of a live school, and takes tests on real phone stores."""

import time

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.learner.assignment import Assignment, Kind
from notions.learner.records import new_id
from tests.blocking import sync
from tests.mobile_app.playing import answer

CHAPTERS = ("adding", "times")


def set_test(school, title, opens, closes=None, follows=""):
    """Four questions long. `opens` and `closes` are seconds from now."""
    now = time.time()
    times = {"opens": now + opens, "closes": None if closes is None else now + closes}
    test = Assignment(
        id=new_id(), course="sums", kind=Kind.TEST, title=title, chapters=CHAPTERS, length=4, follows=follows, **times
    )
    school.query(
        "INSERT INTO assignments_assignment (id, title, opens, closes, follows_id, chapters, "
        "kind, length, course_id, everyone, withdrawn, first, revision, created) "
        "VALUES (?, ?, ?, ?, ?, json_array(?, ?), 'test', 4, 1, 1, 0, '', '', ?)",
        *(test.id, title, test.opens, test.closes, follows or None, *CHAPTERS, now),
    )
    school.query("INSERT INTO assignments_assignment_classes (assignment_id, schoolclass_id) VALUES (?, 1)", test.id)
    return test


def phone_with_course(school, folder, username="ada"):
    profile = school.sign_in(Device(folder), username)
    profile.want("sums")
    sync(profile)
    return profile


def sit(profile, test, verdicts, clock=time.time):
    study = DeviceStudy(profile, "sums", clock)
    sitting = study.start(test.brief())
    for correct in verdicts:
        sitting = answer(study, sitting, correct)
    if sitting.finished:
        study.close(sitting)
