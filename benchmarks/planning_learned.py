"""The learned planner as a server would train and run it. It needs the extra `deep`."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from planning_journeys import Journey, Method, planned, time_of

from irt.deep.paths import policy as path_policy
from irt.fitting.answers import Answers
from notions.advice.planning.plan import LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.course.release import Release
from notions.learner.records import Answer, Goal, Record
from notions.learner.state import Learner
from server.insights.planning.ordering import by_chapter, learned_plans
from server.run.demo.students import SimulatedStudent

EARLIER_STUDENTS = 140
EARLIER_QUIZZES = 12
_QUICK_SHARE = 10


def trained(release: Release, *, quick: bool) -> Method:
    """The next-chapter model learns from the demo's simulated students, whose rules are not the judging learners'."""
    share, grades = _QUICK_SHARE if quick else 1, release.outline.grades
    times, logs = [time_of(quiz) for quiz in range(EARLIER_QUIZZES)], []
    for number in range(EARLIER_STUDENTS // share):
        student = SimulatedStudent(f"earlier {number}", grades[number % len(grades)], release.outline)
        logs.append((student.grade, student.study(Learner.new(release, student.grade), times)))
    needs = ways_of(release).needs
    weights = path_policy.train(needs, _histories(release, logs), 0, lambda _: None, path_policy.STEPS // share)
    return partial(planned, from_server=partial(_learned, path_policy.load(weights, needs)))


def _learned(policy: path_policy.PathPolicy, journey: Journey, goal: Goal) -> LearnedPlan:
    learner = journey.learner
    history = _histories(learner.release, [(learner.grade, journey.answers)])
    return learned_plans(policy, [(learner, goal)], history, journey.now)[0]


def _histories(release: Release, logs: Sequence[tuple[int, Iterable[Record]]]) -> Answers:
    """From each student's grade and records."""
    rows = [
        (student, release.outline.bank.index[record.item], record.correct, record.time, grade)
        for student, (grade, records) in enumerate(logs)
        for record in records
        if isinstance(record, Answer)
    ]
    learner, item, correct, time, grade = np.reshape(rows, (-1, 5)).T
    return by_chapter(Answers(learner.astype(int), item.astype(int), correct > 0, time, grade.astype(int)), release)
