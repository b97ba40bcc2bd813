"""One student's work in one course: the engine, with everything that it does written to the store."""

import time
from collections.abc import Sequence

from mobile_app.profile import OpenSitting, Profile
from mobile_app.sync import Clock
from notions.grading import Response
from notions.learner import Learner
from notions.question import Question
from notions.records import Answer, Followed, LessonRead, Record, new_id, replay_order
from notions.release import Release
from notions.sitting import Result, Sitting


class Study:
    def __init__(self, profile: Profile, course: str, clock: Clock = time.time) -> None:
        self.profile = profile
        self.course = course
        self.clock = clock
        self._learner: Learner | None = None
        self._basis: object = None  # what `_learner` was replayed from
        self._latest = 0.0

    @property
    def release(self) -> Release:
        return self.profile.release(self.profile.installed[self.course])

    @property
    def learner(self) -> Learner:
        """Replayed when the release, the grade or the past has changed, and otherwise kept up answer by answer."""
        basis = self.release.id, self.profile.grade, self.profile.store.revision
        if self._learner is None or basis != self._basis:
            records = self.profile.store.records(self.course)
            self._learner, self._basis = self._newcomer(self.release).after(records), basis
            self._latest = max((record.time for record in records), default=0.0)
        return self._learner

    def start(self, chapter: str, *, harder: bool = False) -> Sitting:
        """A quiz that was left unfinished is dropped; its answers stay."""
        sitting = Sitting.start(new_id(), self.learner, chapter, self.clock(), harder=harder)
        opened = OpenSitting(sitting.id, sitting.release.id, chapter, sitting.started, harder)
        self.profile.set_open_sitting(self.course, opened)
        return sitting

    def resume(self) -> Sitting | None:
        opened = self.profile.open_sitting(self.course)
        if not opened:
            return None
        records = sorted(self.profile.store.records(self.course), key=replay_order)
        own = [record for record in records if getattr(record, "sitting", None) == opened.id]
        others = [record for record in records if getattr(record, "sitting", None) != opened.id]
        before = self._newcomer(self.profile.release(opened.release)).after(others)
        sitting = Sitting.start(opened.id, before, opened.chapter, opened.started, harder=opened.harder)
        for answer in own:
            if isinstance(answer, Answer) and not sitting.finished:
                sitting = sitting.after(answer)
        return sitting

    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        """The answer is on disk when this returns. Raises `Refused` for one that should be typed again."""
        answer = sitting.answer(question, response, new_id(), self.clock(), seconds)
        sitting = sitting.after(answer)
        self._keep([answer, *sitting.closing_records(sitting.result())] if sitting.finished else [answer])
        return sitting

    def close(self, sitting: Sitting) -> Result:
        self.profile.set_open_sitting(self.course, None)
        return sitting.result()

    def note_followed(self, sitting: str, chapter: str, rank: int) -> None:
        self._keep(
            [Followed(id=new_id(), course=self.course, time=self.clock(), sitting=sitting, chapter=chapter, rank=rank)]
        )

    def note_read(self, chapter: str, lesson: int) -> None:
        self._keep([LessonRead(id=new_id(), course=self.course, time=self.clock(), chapter=chapter, lesson=lesson)])

    def _keep(self, records: Sequence[Record]) -> None:
        self.profile.store.add(records)
        in_order = self._learner and records[0].time > self._latest
        self._learner = self._learner.after(records) if self._learner and in_order else None
        self._latest = records[-1].time

    def _newcomer(self, release: Release) -> Learner:
        grade = self.profile.grade
        return Learner.new(release, min(c.grade for c in release.outline.chapters) if grade is None else grade)
