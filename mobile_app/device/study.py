"""One student's work in one course: the engine, with everything that it does written to the store."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from cattrs import BaseValidationError

from mobile_app.device.glance import keep_glance
from mobile_app.device.profile import Profile
from mobile_app.device.replay import Replayer
from mobile_app.device.tasks import task_cards, tasks_in
from mobile_app.device.timekeeping import Stopwatch, school_time
from mobile_app.screens.glance import Glance
from mobile_app.screens.home import glance_at, plan_card
from mobile_app.screens.task_wording import admitted
from notions.advice.marks import Marks, marks_of
from notions.advice.planning.plan import LearnedPlan, Plan, as_it_stands, chapter_goal, goal_of_test, no_goal
from notions.advice.planning.planner import plan
from notions.advice.result import Result, closing_records, result_of
from notions.course.grading import Response
from notions.course.question import Question
from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner.agenda import Task
from notions.learner.assignment import Assignment
from notions.learner.brief import Brief
from notions.learner.progress import PastSitting, past_sittings
from notions.learner.records import Followed, Goal, LessonRead, Problem, Record, new_id
from notions.learner.state import Learner
from notions.plain import converter
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import SchoolTime

_JUST_AFTER = 0.001  # seconds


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
        self._stopwatch = Stopwatch(profile.store, course)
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
        tasks = task_cards(self.profile.store, self.course, learner.release.outline, self.clock())
        card = plan_card(planned, self.school_time.now) if (planned := self.plan()) else None
        glance = glance_at(learner, tasks, self.clock(), card)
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
        """A quiz that was left unfinished is dropped; its answers stay. A test is never dropped."""
        if self.profile.open_test(self.course) is not None:
            raise Refused(_("Finish your test first."))
        sitting = Sitting.start(new_id(), self.learner, brief, self.clock())
        opened = OpenSitting(sitting.id, sitting.release.id, brief, sitting.started, self.profile.store.last_row())
        with self.profile.store.transaction():
            self.profile.store.set(f"sitting {self.course}", converter.unstructure(opened))
            if sitting.is_test:
                self._stopwatch.start(self.clock())
        self._sittings = {sitting.id: sitting}
        return sitting

    def resume(self) -> Sitting | None:
        if not (opened := self.unfinished):
            return None
        if opened.id not in self._sittings:
            release = self.profile.release(opened.release)
            before = self._replayer.learner_at(release, self._grade(release), opened.row)
            sitting = Sitting.start(opened.id, before, opened.brief, opened.started)
            sitting = sitting.resumed(self.profile.store.records(self.course, opened.row))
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
        return result_of(sitting)

    @property
    def school_time(self) -> SchoolTime:
        return school_time(self.profile.store, self.clock())

    def tasks(self) -> list[Task]:
        return tasks_in(self.profile.store, self.course, self.clock(), self.release.outline.pools)

    def task(self, id: str) -> Task | None:
        return next((task for task in self.tasks() if task.assignment.id == id), None)

    def start_test(self, id: str) -> Sitting:
        """Raises `Refused` if it is not open, or has been taken."""
        return self.start(admitted(self.task(id), self.school_time))

    def time_left(self, sitting: Sitting) -> float | None:
        """Seconds, which go below nought. None if no timer is running."""
        if sitting.brief.seconds is None or sitting.finished:
            return None
        return sitting.brief.seconds - self._stopwatch.read(self.clock())

    def keep_time(self, sitting: Sitting) -> Sitting:
        """Ends a test whose time has run out."""
        left = self.time_left(sitting)
        return self.hand_in(sitting) if left is not None and left <= 0 else sitting

    def hand_in(self, sitting: Sitting) -> Sitting:
        return self._go_on(sitting.out_of_time(self.clock()))

    def marks(self, sitting: str) -> Marks | None:
        records = self.profile.store.records_of_sittings(self.course, [sitting])
        return marks_of(sitting, records, self.learner, self.clock())

    def past_sittings(self, most: int) -> list[PastSitting]:
        """The latest `most`."""
        return past_sittings(self.profile.store.latest_records(self.course, most))

    @property
    def learned_plan(self) -> LearnedPlan | None:
        """From the last sync. One that this version cannot read is as good as none."""
        try:
            kept = self.profile.store.get("plans", {}).get(self.course)
            return converter.structure(kept, LearnedPlan) if kept else None
        except BaseValidationError:
            return None

    def plan(self) -> Plan | None:
        learner, now = self.learner, self.school_time.now
        if not (goal := learner.goal):
            return None
        goal = as_it_stands(goal, self.tasks() if goal.assignment else (), now)
        return plan(learner, goal, now, self.learned_plan)

    def aim_at_chapter(self, chapter: str) -> None:
        self._aim(chapter_goal(new_id(), self.course, self.clock(), chapter))

    def aim_at_test(self, test: Assignment) -> None:
        self._aim(goal_of_test(new_id(), test, self.school_time.now))

    def aim_again(self, goal: Goal) -> None:
        self._aim(replace(goal, id=new_id(), by_tutor=False))

    def drop_goal(self) -> None:
        self._aim(no_goal(new_id(), self.course, self.clock()))

    def note_followed(self, sitting: str, chapter: str, rank: int) -> None:
        self.profile.store.add(
            [Followed(id=new_id(), course=self.course, time=self.clock(), sitting=sitting, chapter=chapter, rank=rank)]
        )

    def note_read(self, chapter: str, lesson: int) -> None:
        self.profile.store.add(
            [LessonRead(id=new_id(), course=self.course, time=self.clock(), chapter=chapter, lesson=lesson)]
        )

    def _aim(self, goal: Goal) -> None:
        """The latest goal stands, so it is dated after the last one even if this device's clock is behind."""
        last = self.learner.past.goal
        self.profile.store.add([replace(goal, time=max(self.clock(), last.time + _JUST_AFTER if last else 0))])

    def _go_on(self, sitting: Sitting, *records: Record) -> Sitting:
        closing = closing_records(sitting) if sitting.is_to_be_closed else []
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
