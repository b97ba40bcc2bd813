"""One student's work in one course: the engine, with everything that it does written to the store."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import cast

from cattrs import BaseValidationError

from mobile_app.device.downloads import missing_media
from mobile_app.device.profile import Profile
from mobile_app.device.replay import Replayer
from mobile_app.device.tasks import assignments_in, tasks_in, tests_in
from mobile_app.device.timekeeping import Stopwatch, note_written, school_time
from mobile_app.screens.connection import Connection
from mobile_app.screens.studying.study import MOST_LEFT, Obstacle, OpenQuiz, Study
from notions.advice.planning.plan import LearnedPlan
from notions.advice.result import closing_records
from notions.course.grading import Response
from notions.course.question import Question
from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner.agenda import Task
from notions.learner.brief import Brief
from notions.learner.records import UNDATED, Answer, Problem, R, Record, SittingEnd, new_id
from notions.learner.state import Learner
from notions.plain import converter
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import TEST_FIRST, SchoolTime, admitted

_times_spared = count()


@dataclass(frozen=True)
class OpenSitting:
    """A quiz whose result has not been shown yet. It finishes on the release that it began with."""

    id: str
    release: str
    brief: Brief
    started: float
    row: int  # the store's last when it began


class DeviceStudy(Study):
    """`undrawable` tells what the client that draws the screens cannot show."""

    def __init__(
        self,
        profile: Profile,
        course: str,
        clock: Callable[[], float] = time.time,
        connection: Callable[[], Connection] = Connection,
        undrawable: Callable[[Release, Question], Obstacle | None] = lambda _release, _question: None,
    ) -> None:
        self.profile, self.course, self.clock = profile, course, clock
        self._connection, self._undrawable = connection, undrawable
        self._replayer = Replayer(profile.store, course)
        self._stopwatch = Stopwatch(profile.store, course)
        self._settled: Release | None = None
        self._near_miss = "", ""
        self._sittings: dict[str, Sitting] = {}  # open ones, each as far as it has got

    @property
    def username(self) -> str:
        return self.profile.account.username

    @property
    def release(self) -> Release:
        return self.profile.release(self.profile.installed[self.course])

    @property
    def learner(self) -> Learner:
        return self._replayer.learner(self.release, self._grade(self.release))

    def catch_up(self) -> None:
        if self.course in self.profile.installed:
            self._replayer.learner(self.release, self._grade(self.release))

    def rest(self) -> None:
        """After `catch_up`, at a moment when no tap is waiting."""
        if not self.resume():  # a quiz is resumed from a snapshot that is no later than its start
            self._replayer.save()
        if self._settled is not self.release:
            self._settled = self.release
            _spare_from_collection()

    @property
    def unfinished(self) -> OpenSitting | None:
        kept = self.profile.store.get(f"sitting {self.course}")
        return converter.structure(kept, OpenSitting) if kept else None

    def start(self, brief: Brief) -> Sitting:
        """A quiz that has answers stays open behind it. A test is never left."""
        if self.profile.open_test(self.course) is not None:
            raise Refused(_(TEST_FIRST))
        sitting = Sitting.start(new_id(), self.learner, brief, self.clock())
        opened = OpenSitting(sitting.id, sitting.release.id, brief, sitting.started, self.profile.store.last_row())
        left = self._left
        if (latest := self.unfinished) and _is_midway(self.records_of([latest.id])):
            left = [latest, *left][:MOST_LEFT]
        with self.profile.store.transaction():
            self._keep_left(left)
            self.profile.store.set(f"sitting {self.course}", converter.unstructure(opened))
            if sitting.is_test:
                self._stopwatch.start(self.clock())
        self._sittings = {sitting.id: sitting}
        return sitting

    def resume(self) -> Sitting | None:
        return self._rebuilt(opened) if (opened := self.unfinished) else None

    def left_quizzes(self) -> list[OpenQuiz]:
        return [OpenQuiz(opened.id, opened.brief) for opened in self._left]

    @property
    def _left(self) -> list[OpenSitting]:
        return converter.structure(self.profile.store.get(f"left sittings {self.course}") or [], list[OpenSitting])

    def _keep_left(self, left: list[OpenSitting]) -> None:
        self.profile.store.set(f"left sittings {self.course}", converter.unstructure(left) or None)

    def _rebuilt(self, opened: OpenSitting) -> Sitting:
        if opened.id not in self._sittings:
            release = self.profile.release(opened.release)
            before = self._replayer.learner_at(release, self._grade(release), opened.row)
            sitting = Sitting.start(opened.id, before, opened.brief, opened.started)
            sitting = sitting.resumed(self.profile.store.records(self.course, opened.row))
            return self._sittings.setdefault(opened.id, sitting)  # another thread may have got further meanwhile
        return self._sittings[opened.id]

    @property
    def near_miss(self) -> tuple[str, str]:
        return self._near_miss

    def note_near_miss(self, ticket: str, response: str) -> None:
        self._near_miss = ticket, response

    def answer(self, sitting: Sitting, question: Question, response: Response, seconds: float) -> Sitting:
        answer = sitting.answer(question, response, new_id(), self.clock(), seconds)
        return self._go_on(sitting.after(answer), answer)

    def report(self, sitting: Sitting, question: Question, problem: Problem, note: str = "") -> Sitting:
        report = sitting.report(question, problem, note, new_id(), self.clock())
        return self._go_on(sitting.after(report), report)

    def sitting(self, id: str) -> Sitting | None:
        if id in self._sittings:
            return self._sittings[id]
        return next((self._rebuilt(each) for each in (self.unfinished, *self._left) if each and each.id == id), None)

    def running_test(self) -> Sitting | None:
        """Until its result has been shown."""
        return None if self.profile.open_test(self.course) is None else self.resume()

    def obstacle_to(self, release: Release, question: Question) -> Obstacle | None:
        if name := release.missing_image(question):
            return Obstacle(f"The file {name} is not on the device.", is_undownloaded=True)
        return self._undrawable(release, question)

    def set_aside(self, sitting: Sitting, question: Question, obstacle: Obstacle) -> Sitting:
        if obstacle.is_undownloaded:
            return self._go_on(sitting.without(sitting.release.outline.bank.index[question.item]))
        return super().set_aside(sitting, question, obstacle)

    def close(self, sitting: Sitting) -> None:
        if (opened := self.unfinished) and opened.id == sitting.id:
            self.profile.store.set(f"sitting {self.course}", None)
        self._keep_left([each for each in self._left if each.id != sitting.id])

    @property
    def grade(self) -> int | None:
        return self.profile.grade

    def choose_grade(self, grade: int) -> None:
        self.profile.store.set("chosen grade", grade)

    @property
    def declined_placement(self) -> bool:
        return bool(self.profile.store.get(f"no placement {self.course}"))

    def decline_placement(self) -> None:
        self.profile.store.set(f"no placement {self.course}", True)

    @property
    def connection(self) -> Connection:
        return self._connection()

    @property
    def site(self) -> str:
        return f"{self.profile.account.address.partition('://')[2]}/play/"

    def missing_pictures(self, chapter: str) -> int:
        return missing_media(self.profile, self.course, chapter)

    @property
    def has_newer_release(self) -> bool:
        return any(offer.course == self.course and offer.release != self.release.id for offer in self.profile.offers)

    @property
    def now(self) -> float:
        return self.clock()

    @property
    def school_time(self) -> SchoolTime:
        return school_time(self.profile.store, self.clock())

    def tasks(self) -> list[Task]:
        return tasks_in(self.profile.store, self.course, self.clock(), self.release.outline.pools)

    def tests(self) -> list[Task]:
        return tests_in(self.profile.store, self.course, self.clock())

    def tasks_elsewhere(self) -> list[tuple[str, Task]]:
        store, titles = self.profile.store, {offer.course: offer.title for offer in self.profile.offers}
        others = sorted({each.course for each in assignments_in(store)} - {self.course})
        return [(titles.get(other, ""), task) for other in others for task in tasks_in(store, other, self.clock())]

    def start_test(self, id: str) -> Sitting:
        return self.start(admitted(self.task(id), self.school_time))

    def time_left(self, sitting: Sitting) -> float | None:
        if sitting.brief.seconds is None or sitting.finished:
            return None
        return sitting.brief.seconds - self._stopwatch.read(self.clock())

    def hand_in(self, sitting: Sitting) -> Sitting:
        return self._go_on(sitting.out_of_time(self.clock()))

    def past_sittings(self) -> list[str]:
        return self.profile.store.past_sittings(self.course)

    def records_of(self, sittings: list[str]) -> list[Record]:
        return self.profile.store.records_of_sittings(self.course, sittings)

    def records_of_kind(self, kind: type[R], since: float = UNDATED) -> list[R]:
        return cast("list[R]", self.profile.store.records_of_kind(self.course, kind.kind, since))

    @property
    def survey(self) -> str:
        return str(self.profile.store.get("surveys", {}).get(self.course, ""))

    def add(self, record: Record) -> None:
        self.profile.store.add([record])

    @property
    def learned_plan(self) -> LearnedPlan | None:
        """From the last sync. One that this version cannot read is as good as none."""
        try:
            kept = self.profile.store.get("plans", {}).get(self.course)
            return converter.structure(kept, LearnedPlan) if kept else None
        except BaseValidationError:
            return None

    def _go_on(self, sitting: Sitting, *records: Record) -> Sitting:
        closing = closing_records(sitting) if sitting.is_to_be_closed else []
        with self.profile.store.transaction():
            self.profile.store.add([*records, *closing])
            note_written(self.profile.store, self.clock())
        self._sittings[sitting.id] = sitting
        return sitting

    def _grade(self, release: Release) -> int:
        return release.outline.grade_or_first(self.profile.grade)


def _is_midway(records: list[Record]) -> bool:
    kinds = {type(record) for record in records}
    return Answer in kinds and SittingEnd not in kinds


def _spare_from_collection() -> None:
    """A large course is so many objects that looking through them for garbage would stall a tap."""
    if next(_times_spared):  # before the first there is no earlier course to free, and a student is waiting
        gc.unfreeze()
        gc.collect()
    gc.freeze()
