"""How many questions of their fourth week on the sample course a simulated student has already met word for word."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np
from advice_race import GRADES, KINDS, Student, sample_release
from report import Figure, Options, run

from irt.tracer import DAY
from notions.authoring.journeys import Journey
from notions.course.question import Question
from notions.learner.brief import Brief
from notions.learner.progress import question_of
from notions.learner.records import Answer
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent

_START, _DAYS, _FOURTH_WEEK, _BETWEEN = 21_000 * DAY, 28, 21, 2 * 3600.0
Habit = Callable[[Student, list[float]], Iterable[Answer]]


def _browsing(student: Student, times: list[float]) -> Iterator[Answer]:
    """The demo's student, who picks chapters near their grade and sometimes follows a suggestion."""
    release = sample_release()
    simulated = SimulatedStudent(student.name, student.grade, release.outline)
    return (each for each in simulated.study(Learner.new(release, student.grade), times) if isinstance(each, Answer))


def _pressing_on(student: Student, times: list[float]) -> Iterator[Answer]:
    """One who always takes the main action, and with nothing left to learn takes their grade's chapters in turn."""
    journey, mind = Journey(Learner.new(sample_release(), student.grade), student.name), student.mind()
    own = [id for id, chapter in sample_release().outline.graph.chapters.items() if chapter.grade == student.grade]

    def answer(question: Question) -> bool:
        right = mind.answers(question)
        mind.practise(question.chapter, int(journey.now // DAY))
        return right

    for number, time in enumerate(times):
        if number and time // DAY > times[number - 1] // DAY:
            mind.sleep()
        journey.now = time
        brief = journey.press_on() or Brief.of_chapter(own[number % len(own)])
        yield from journey.sit(brief, lambda sitting: answer(sitting.question)).answers


def percent_repeated(answers: Iterable[Answer]) -> float:
    """It goes by the words that were shown, not by what a question or a variant is called."""
    met, repeats = set(), []
    for answer in answers:
        question = question_of(answer, sample_release())
        assert question
        shown = frozenset(question.texts)
        if answer.time >= _START + _FOURTH_WEEK * DAY:
            repeats.append(shown in met)
        met.add(shown)
    return 100 * float(np.mean(repeats))


def figures(options: Options) -> Iterator[Figure]:
    rounds = 1 if options.quick else 4
    students = [Student(f"{g}/{kind}/{n}", g, kind) for g, kind, n in product(GRADES, KINDS, range(rounds))]
    habits: dict[str, Habit] = {"browsing": _browsing, "main button": _pressing_on}
    for (name, habit), a_day in product(habits.items(), (1, 2)):
        times = [_START + day * DAY + quiz * _BETWEEN for day, quiz in product(range(_DAYS), range(a_day))]
        shares = [percent_repeated(habit(student, times)) for student in students]
        mean, label = float(np.mean(shares)), f"simulated, {name}, {a_day} a day: % exact repeats in week 4"
        yield Figure(label, mean, "< 5", mean < 5)
        yield Figure(f"{label}, worst student", max(shares))


if __name__ == "__main__":
    run(__doc__, figures)
