"""200 honest simulated students in a published course, and two who flood it with wrong answers."""

from itertools import count

import numpy as np
from django.db import connection

from irt.arrays import Bools, Floats, Ints
from irt.fitting.split import held_out
from irt.tracer import DAY
from notions.learner.mastery import mastery
from notions.learner.state import Learner
from server.accounts.models import Origin, User
from server.accounts.people import student_without_sign_in
from server.courses.models import Course
from server.fitting.refitting import refit
from server.releases import publishing
from server.releases.models import live_release
from server.traces.models import Record

FLOOD = 50_000
NOW = 1.8e9
BURST, SPREAD = 0.1, 1800.0  # seconds between answers; the second is 48 a day, for three years

_INSERT = """
INSERT INTO traces_record (
    student_id, number, uid, sitting, position, time, graded_by_id, version_id, correct, logged_correct,
    course, grade, received, imported, kind, rest
) VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, 'answer', '')
"""


class FloodedSchool:
    def __init__(self, course: Course, each: int, seed: int = 0) -> None:
        """The honest students give `each` answers, and find the questions a little unlike their labels."""
        self._course, self.rng = course, np.random.default_rng(seed)
        release = live_release(course).open()
        self.grade, self.questions = release.outline.grades[0], len(release.outline.bank)
        versions = dict(course.versions.values_list("item", "pk"))
        self._versions = np.array([versions[item] for item in release.outline.bank.items])
        self._items, self._oddness = release.tracer.items, self.rng.normal(0, 0.8, self.questions)
        self.honest = [self.add_honest(f"honest-{number}", each) for number in range(200)]

    def add_honest(self, name: str, answers: int) -> User:
        item = self.rng.integers(self.questions, size=answers)
        chance = self._items[item].chance(self.rng.normal() + self._oddness[item])
        return self.add(name, item, self.rng.random(answers) < chance, DAY / 5)

    def add(self, name: str, item: Ints, correct: Bools, gap: float | None, *, imported: bool = False) -> User:
        """A new student, whose answers are `gap` seconds apart, or undated."""
        student = student_without_sign_in(name, name.title(), Origin.SIMULATED)
        student.save()
        times = np.zeros(len(item)) if gap is None else NOW - gap * np.arange(len(item), 0, -1)
        shared = self._course.slug, None if imported else self.grade, NOW, imported
        given = enumerate(zip(times.tolist(), self._versions[item].tolist(), correct.tolist(), strict=True))
        rows = [
            (student.pk, n + 1, n.to_bytes(16), (n // 5).to_bytes(16), n % 5, at, asked, asked, right, right, *shared)
            for n, (at, asked, right) in given
        ]
        with connection.cursor() as cursor:
            cursor.executemany(_INSERT, rows)
        return student

    def flood(self, gap: float, right: float = 0.0, judges: tuple[bool, bool] = (False, True)) -> None:
        """Two students, with that share of `right` answers. `judges` says which of them are held out."""
        for name in self.names(*judges):
            self.add(name, self.rng.integers(self.questions, size=FLOOD), self.rng.random(FLOOD) < right, gap)

    @staticmethod
    def names(*judges: bool) -> list[str]:
        """For each, the name of a new student who is held out or is not."""
        names = (f"newcomer-{number}" for number in count())
        return [next(name for name in names if _is_held_out(name) == is_judge) for is_judge in judges]

    def refitted_mastery(self) -> Floats:
        """In points, by honest student and notion, after a refit that is published if it is better."""
        if refit(self._course, 0, lambda _: None).outcome == "better":
            publishing.publish(self._course, models=True)
        release = live_release(self._course).open()
        learners = (
            Learner.new(release, self.grade).after(Record.objects.filter(student=each).read()) for each in self.honest
        )
        levels = (mastery(each, release.outline.notion_pools, NOW).values() for each in learners)
        return 100 * np.array([[each.level for each in own] for own in levels])


def _is_held_out(name: str) -> bool:
    return bool(held_out([student_without_sign_in(name, name, Origin.SIMULATED).public_id.hex])[0])
