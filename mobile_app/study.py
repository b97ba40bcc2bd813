"""One student's work in one course: the engine, with everything that it does written to the store."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass

from mobile_app.glance import Glance, keep_glance
from mobile_app.profile import Profile
from mobile_app.replaying import Replayer
from notions.brief import Brief
from notions.drawing import due_notions
from notions.grading import Response
from notions.guidance import next_step
from notions.learner import Learner
from notions.plain import converter
from notions.progress import PastSitting, past_sittings
from notions.question import Question
from notions.reasons import plain_reason
from notions.records import Answer, Followed, LessonRead, Problem, ProblemReport, Record, new_id
from notions.release import Release
from notions.result import Result
from notions.sitting import Sitting

_DUE_NAMED = 3
_RECORDS_PER_SITTING = 11  # at most: a placement's answers and its end


@dataclass(frozen=True)
class OpenSitting:
    """A quiz whose result has not been shown yet. It finishes on the release that it began with."""

    id: str
    release: str
    brief: Brief
    started: float
    row: int  # the store's last when it began


class Study:
    def __init__(self, profile: Profile, course: str, clock: Callable[[], float] = time.time) -> None:
        self.profile = profile
        self.course = course
        self.clock = clock
        self._replayer = Replayer(profile.store, course)
        self._settled: Release | None = None
        self._sittings: dict[str, Sitting] = {}  # the open one, as far as it has got

    @property
    def release(self) -> Release:
        return self.profile.release(self.profile.installed[self.course])

    @property
    def learner(self) -> Learner:
        return self._replayer.learner(self.release, self._grade(self.release))

    def catch_up(self) -> None:
        if self.course in self.profile.installed:
            self._replayer.learner(self.release, self._grade(self.release))

    def glance(self) -> Glance:
        """May load the release and replay every answer, so it belongs on a thread. After it, screens are quick."""
        learner = self.learner
        outline, step, due = learner.release.outline, next_step(learner), due_notions(learner, self.clock())
        glance = Glance(
            title=outline.title,
            newcomer=not learner.tries,
            next_chapter=step.chapter.id if step else "",
            next_title=step.chapter.title if step else "",
            next_grade=step.chapter.grade if step else learner.grade,
            next_reason=plain_reason(step.why) if step else "",
            due=len(due),
            due_titles=[outline.notion_titles[notion] for notion in due[:_DUE_NAMED]],
        )
        keep_glance(self.profile.store, self.course, glance)
        if not self.resume():  # a quiz is resumed from a snapshot that is no later than its start
            self._replayer.save()
        if self._settled is not learner.release:
            self._settled = learner.release
            _spare_from_collection()
        return glance

    @property
    def unfinished(self) -> OpenSitting | None:
        kept = self.profile.store.get(f"sitting {self.course}")
        return converter.structure(kept, OpenSitting) if kept else None

    def start(self, brief: Brief) -> Sitting:
        """A quiz that was left unfinished is dropped; its answers stay."""
        sitting = Sitting.start(new_id(), self.learner, brief, self.clock())
        opened = OpenSitting(sitting.id, sitting.release.id, brief, sitting.started, self.profile.store.last_row())
        self.profile.store.set(f"sitting {self.course}", converter.unstructure(opened))
        self._sittings = {sitting.id: sitting}
        return sitting

    def resume(self) -> Sitting | None:
        if not (opened := self.unfinished):
            return None
        if opened.id not in self._sittings:
            release = self.profile.release(opened.release)
            before = self._replayer.learner_at(release, self._grade(release), opened.row)
            sitting = Sitting.start(opened.id, before, opened.brief, opened.started)
            for record in self.profile.store.records(self.course, opened.row):
                if isinstance(record, Answer | ProblemReport) and record.sitting == opened.id and not sitting.finished:
                    sitting = sitting.after(record)
            return self._sittings.setdefault(opened.id, sitting)  # another thread may have got further meanwhile
        return self._sittings[opened.id]

    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        """The answer is on disk when this returns. Raises `Refused` for one that should be typed again."""
        answer = sitting.answer(question, response, new_id(), self.clock(), seconds)
        return self._go_on(sitting.after(answer), answer)

    def report(self, sitting: Sitting, question: Question, problem: Problem, note: str = "") -> Sitting:
        """Tells the question's author. If it has not been answered yet, another takes its place."""
        report = sitting.report(question, problem, note, new_id(), self.clock())
        return self._go_on(sitting.after(report), report)

    def pass_over(self, sitting: Sitting, place: int) -> Sitting:
        """Leaves out a question that is nobody's fault, such as one whose picture is not downloaded."""
        return self._go_on(sitting.without(place))

    def close(self, sitting: Sitting) -> Result:
        self.profile.store.set(f"sitting {self.course}", None)
        return sitting.result()

    def past_sittings(self, most: int) -> list[PastSitting]:
        """The latest `most`."""
        records = self.profile.store.latest_records(self.course, _RECORDS_PER_SITTING * (most + 1))
        return past_sittings(records)[:most]

    def note_followed(self, sitting: str, chapter: str, rank: int) -> None:
        self.profile.store.add(
            [Followed(id=new_id(), course=self.course, time=self.clock(), sitting=sitting, chapter=chapter, rank=rank)]
        )

    def note_read(self, chapter: str, lesson: int) -> None:
        self.profile.store.add(
            [LessonRead(id=new_id(), course=self.course, time=self.clock(), chapter=chapter, lesson=lesson)]
        )

    def _go_on(self, sitting: Sitting, *records: Record) -> Sitting:
        closing = sitting.closing_records(sitting.result()) if sitting.finished else []
        self.profile.store.add([*records, *closing])
        self._sittings = {sitting.id: sitting}
        return sitting

    def _grade(self, release: Release) -> int:
        return release.outline.grade_or_first(self.profile.grade)


def _spare_from_collection() -> None:
    """A large course is so many objects that looking through them for garbage would stall a tap."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
