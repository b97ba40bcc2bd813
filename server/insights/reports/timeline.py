"""Replays one student answer by answer, noting what the phone's tracer thought each time. It goes in short steps."""

import hashlib
import time
import zlib
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from notions.course.release import Release
from notions.learner import snapshot
from notions.learner.mastery import mastery
from notions.learner.records import Answer, OutsideAnswer, Regrade, replay_order
from notions.learner.regrades import regraded
from notions.learner.state import Learner
from server.insights.reports.cards import syllabus_of
from server.insights.reports.models import Timeline
from server.traces import log
from server.traces.learners import basis_of, may_keep, replayable

# One for each answer that was evidence. `chance` is from before the answer. `ability` is from after it, as the share
# of the grade that the student is ahead of.
STEP = np.dtype([("question", "<i4"), ("time", "<f8"), ("right", "?"), ("chance", "<f8"), ("ability", "<f8")])
# One for each notion of a step's question: its mastery just after.
LEVEL = np.dtype([("step", "<i4"), ("notion", "<i4"), ("level", "<f8")])


def current(student: int, release: Release, grade: int | None) -> Timeline | None:
    """The stored timeline, if it is complete and covers every record."""
    kept = _kept(student, release, grade)
    return kept if kept and kept.taken == kept.total and kept.number == log.last_number(student) else None


def advance(student: int, release: Release, grade: int | None, seconds: float) -> Timeline:
    """Extends the stored timeline for about `seconds`, and by at least one answer."""
    until, number = time.monotonic() + seconds, log.last_number(student)
    answers, kept = _answers(student, release, number), _kept(student, release, grade)
    if kept and kept.fingerprint == _fingerprint(answers[: kept.taken]):
        learner, taken = learner_in(kept, release, grade), kept.taken
        steps, levels = bytearray(kept.steps), bytearray(kept.levels)
    else:
        learner, taken = Learner.new(release, release.outline.grade_or_first(grade)), 0
        steps, levels = bytearray(), bytearray()
    until = max(until, time.monotonic() + seconds / 3)  # however long the reading took
    for answer in answers[taken:]:
        learner, taken = _noted(learner, answer, steps, levels), taken + 1
        if time.monotonic() > until:
            break
    whose: dict[str, Any] = {"student_id": student, "course": release.manifest.course}
    fields = {
        "basis": basis_of(release, grade),
        "number": number,
        "taken": taken,
        "total": len(answers),
        "fingerprint": _fingerprint(answers[:taken]),
        "steps": bytes(steps),
        "levels": bytes(levels),
        "learner": zlib.compress(snapshot.freeze(learner), 1),
    }
    with may_keep(student, number) as allowed:
        if allowed:
            Timeline.objects.update_or_create(**whose, defaults=fields)
    return Timeline(**whose, **fields)


def learner_in(timeline: Timeline, release: Release, grade: int | None) -> Learner:
    return snapshot.thaw(zlib.decompress(timeline.learner), release, release.outline.grade_or_first(grade))


def _kept(student: int, release: Release, grade: int | None) -> Timeline | None:
    return Timeline.objects.filter(
        student=student, course=release.manifest.course, basis=basis_of(release, grade)
    ).first()


def _answers(student: int, release: Release, number: int) -> list[Answer | OutsideAnswer]:
    rows = replayable(student, release.manifest.course, number)
    index = release.outline.bank.index
    records = regraded(rows.filter(kind__in=(Answer.kind, Regrade.kind, OutsideAnswer.kind)).read(), index)
    known = (
        each for each in records if isinstance(each, OutsideAnswer) or (isinstance(each, Answer) and each.item in index)
    )
    return sorted(known, key=replay_order)


def _fingerprint(answers: Sequence[Answer | OutsideAnswer]) -> str:
    marks = [(each.id, each.version, each.correct) if isinstance(each, Answer) else each.id for each in answers]
    return hashlib.sha256(repr(marks).encode()).hexdigest()


def _noted(before: Learner, answer: Answer | OutsideAnswer, steps: bytearray, levels: bytearray) -> Learner:
    """The learner after the answer. One to a question of the course adds to `steps` and `levels`."""
    after = before.after([answer])
    if isinstance(answer, OutsideAnswer):
        return after
    outline, places = before.release.outline, syllabus_of(before.release).places
    place = outline.bank.index[answer.item]
    known = mastery(after, (each for each in outline.bank.notions[place] if each in places), answer.time)
    step = len(steps) // STEP.itemsize
    levels += np.array([(step, places[id], each.level) for id, each in known.items()], LEVEL).tobytes()
    (chance,) = before.chances(np.array([place]), answer.time)
    ability = NormalDist().cdf(after.state.mean[0] - after.state.grade_mean[0])
    steps += np.array([(place, answer.time, answer.correct, chance, ability)], STEP).tobytes()
    return after
