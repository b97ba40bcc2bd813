"""A phone that holds a generated course, fitted models, and a simulated student's history."""

import time

from big_course import GRADE

from irt.parameters import Models
from irt.tracer import DAY
from mobile_app.profile import Profile
from notions.course import Course
from notions.formats.release_writer import write_contents, write_release
from notions.learner import Learner
from notions.outline import Outline
from notions.release import Part, Release, digest_of
from notions.simulation import SimulatedStudent

COURSE = "big"


def install(profile: Profile, course: Course, fitted: Models | None) -> Release:
    def save(data: bytes) -> Part:
        profile.shelf.put(digest_of(data), data)
        return Part(digest_of(data), len(data))

    manifest = write_release(COURSE, 1, write_contents(course, save), Outline.of(course), fitted, save)
    release = Release(manifest.digest, profile.shelf.read)
    profile.install(release)
    return release


def add_history(profile: Profile, release: Release, answer_count: int) -> None:
    times = [time.time() - DAY - quiz * DAY / 3 for quiz in range(answer_count // 5, 0, -1)]
    records = list(SimulatedStudent("simulated", GRADE, release.outline).study(Learner.new(release, GRADE), times))
    profile.store.add(records)
    profile.store.confirm(record.id for record in records)
