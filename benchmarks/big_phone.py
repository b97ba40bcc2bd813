"""A phone that holds a generated course, fitted models, and a simulated student's history."""

import random
import time
from collections.abc import Iterable
from dataclasses import replace

from publisher import write_contents

from irt.parameters import Models
from irt.tracer import DAY
from mobile_app.device.profile import Profile
from notions.advice.planning.plan import chapter_goal
from notions.course.content import Course
from notions.course.outline import Outline
from notions.course.release import Part, Release, digest_of
from notions.formats.release_writer import write_release
from notions.learner.assignment import Assignment, Kind
from notions.learner.records import Answer, Record, SittingEnd, Suggested, new_id, replay_order, to_plain
from notions.learner.state import Learner
from notions.plain import converter
from server.run.demo.students import SimulatedStudent

COURSE = "big"


def install(profile: Profile, course: Course, fitted: Models | None) -> Release:
    def save(data: bytes) -> Part:
        profile.shelf.put(digest_of(data), data)
        return Part(digest_of(data), len(data))

    manifest = write_release(COURSE, 1, write_contents(course, save), Outline.of(course), fitted, save)
    release = Release(manifest.digest, profile.shelf.read)
    profile.install(release)
    return release


def add_history(profile: Profile, release: Release, answer_count: int, grade: int) -> None:
    times = [time.time() - DAY - quiz * DAY / 3 for quiz in range(answer_count // 5, 0, -1)]
    _add_sent(profile, SimulatedStudent("simulated", grade, release.outline).study(Learner.new(release, grade), times))


def repeat_history(profile: Profile, times: int) -> None:
    """Each quiz is taken again about every hour, which is far quicker than simulating as many new ones."""
    once = [record for record in profile.store.records(COURSE) if isinstance(record, Answer | SittingEnd | Suggested)]
    again = (
        replace(record, id=new_id(), sitting=f"{turn}{record.sitting[1:]}", time=record.time + 4000 * turn)
        for turn in range(1, times)
        for record in once
    )
    _add_sent(profile, sorted(again, key=replay_order))


def add_tasks(profile: Profile, count: int) -> None:
    """One a day until now, of which every fifth is a test; and the last chapter as a goal."""
    outline, rng, now = profile.release(profile.installed[COURSE]).outline, random.Random(0), time.time()
    own = [chapter for chapter in outline.pools if outline.graph.chapters[chapter].grade == profile.grade]
    assignments = [
        Assignment(
            id=new_id(),
            course=COURSE,
            kind=Kind.CHAPTERS if days % 5 else Kind.TEST,
            title=f"Week {days}",
            chapters=tuple(rng.sample(own, 3)),
            opens=now - (days + 1) * DAY,
            closes=now - (days - 1) * DAY,
        )
        for days in range(count)
    ]
    profile.store.set("assignments", converter.unstructure(assignments))
    _add_sent(profile, [chapter_goal(new_id(), COURSE, now, list(outline.pools)[-1])])


def _add_sent(profile: Profile, records: Iterable[Record]) -> None:
    profile.store.adopt([to_plain(record) for record in records])
