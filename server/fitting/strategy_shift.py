"""Who would be sent another way: each student's last chapter quiz, judged by the live models and by a candidate."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from django.db.models import Max

from irt.ability import Belief
from irt.arrays import Ints
from irt.fitting.answers import Answers, Runs
from irt.parameters import Models, Parameters
from irt.strategy import SHORTEST_JUDGED_QUIZ, CutPoints, Strategy, chapter_prior, choose_strategy
from irt.tracer import Tracer
from notions.advice.result import ESTIMATORS
from notions.course.content import QUIZ_LENGTH
from notions.course.outline import Outline
from notions.learner.records import SittingEnd
from server.traces.columns import Plain
from server.traces.models import Record


class _Quiz(NamedTuple):
    chapter: str
    places: list[int]
    correct: list[bool]
    began: float
    grade: int
    earlier: range  # the rows of the student's answers before it
    stand_in: bool


@dataclass(frozen=True)
class Shift:
    moves: dict[str, int]  # "old strategy/new strategy" -> students
    stand_ins: int  # students with no quiz, for whom their last answers in one chapter stood in


class Rules(NamedTuple):
    """All that a strategy takes from a release. The networks have no part in it."""

    parameters: Parameters
    cut_points: Mapping[str, CutPoints]


def strategy_shift(course: str, outline: Outline, answers: Answers, students: Ints, old: Rules, new: Rules) -> Shift:
    """`answers` are in order of learner and time, by place in `outline`. `students` holds each learner's key."""
    quizzes = sorted(_last_quizzes(course, outline, answers, students), key=lambda quiz: -len(quiz.earlier))
    if not quizzes:
        return Shift({}, 0)
    pairs = zip(*(_strategies(outline, rules, answers, quizzes) for rules in (old, new)), strict=True)
    return Shift(dict(Counter(f"{was}/{now}" for was, now in pairs)), sum(quiz.stand_in for quiz in quizzes))


def _last_quizzes(course: str, outline: Outline, answers: Answers, students: Ints) -> Iterator[_Quiz]:
    _, chapter_of = np.unique([listing.chapter for listing in outline.listings], return_inverse=True)
    learners, starts, lengths = np.unique(answers.learner, return_index=True, return_counts=True)
    ends = _last_ends(course)
    for student, start, length in zip(students[learners].tolist(), starts.tolist(), lengths.tolist(), strict=True):
        own = answers[start : start + length]
        quiz = _taken(outline, student, ends[student], own, start) if student in ends else None
        quiz = quiz or _stand_in(outline, chapter_of[own.item], own, start)
        if len(quiz.places) >= SHORTEST_JUDGED_QUIZ and quiz.chapter in outline.pools:
            yield quiz


def _last_ends(course: str) -> dict[int, Plain]:
    """The end of each student's last chapter quiz."""
    ends = Record.objects.filter(course=course, kind=SittingEnd.kind, chapter__isnull=False)
    last = Record.objects.filter(pk__in=ends.values("student").annotate(last=Max("pk")).values("last"))
    return {student: end for end, student in last.plain_with("student")}


def _taken(outline: Outline, student: int, end: Plain, own: Answers, start: int) -> _Quiz | None:
    """The quiz that `end` closed, if all its questions are still in the course."""
    log, index = Record.objects.filter(student=student, course=end["course"]).order_by("-number"), outline.bank.index
    given = log.filter(sitting=end["sitting"]).graded().values_list("graded_by__item", "correct", "time")
    rows = [row for row in given[:QUIZ_LENGTH] if row[0] in index]
    if not rows or len(rows) != end["asked"]:
        return None
    places, correct = [index[item] for item, _, _ in rows], [bool(right) for _, right, _ in rows]
    began = min(time for _, _, time in rows)
    earlier = range(start, start + int(np.searchsorted(own.time, began)))
    return _Quiz(end["chapter"], places, correct, began, int(own.grade[-1]), earlier, stand_in=False)


def _stand_in(outline: Outline, chapters: Ints, own: Answers, start: int) -> _Quiz:
    rows = np.flatnonzero(chapters == chapters[-1])[-QUIZ_LENGTH:]
    places, correct, earlier = own.item[rows].tolist(), own.correct[rows].tolist(), range(start, start + rows[0])
    chapter = outline.listings[places[0]].chapter
    return _Quiz(chapter, places, correct, float(own.time[rows[0]]), int(own.grade[-1]), earlier, stand_in=True)


def _strategies(outline: Outline, rules: Rules, answers: Answers, quizzes: Sequence[_Quiz]) -> list[Strategy]:
    tracer = Tracer(outline.bank, Models(replace(rules.parameters, layers={}, notion_step=0.0)))
    priors, abilities = _priors(outline, tracer, answers, quizzes), np.empty(len(quizzes))
    lengths = np.array([len(quiz.places) for quiz in quizzes])
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length).tolist()
        places, correct = np.array([quizzes[n].places for n in alike]), np.array([quizzes[n].correct for n in alike])
        prior = Belief(priors.mean[alike], priors.variance[alike])
        abilities[alike] = ESTIMATORS[outline.settings.ability](tracer.items[places], correct, prior)
    return [
        choose_strategy(ability, rules.cut_points[quiz.chapter], sum(quiz.correct), len(quiz.correct))
        for ability, quiz in zip(abilities.tolist(), quizzes, strict=True)
    ]


def _priors(outline: Outline, tracer: Tracer, answers: Answers, quizzes: Sequence[_Quiz]) -> Belief:
    """The priors that `notions.advice.result` would use, for all students at once. Longest histories come first."""
    if outline.settings.ability == "ml":
        return Belief.newcomer(tracer.grade_means(np.array([outline.graph.chapters[q.chapter].grade for q in quizzes])))
    state = tracer.start(np.array([quiz.grade for quiz in quizzes]))
    starts, lengths = np.array([(quiz.earlier.start, len(quiz.earlier)) for quiz in quizzes]).T
    for rows in Runs(np.arange(len(answers)), starts, lengths).steps():
        tracer.observe(state, answers.item[rows], answers.correct[rows], answers.time[rows])
    return chapter_prior(state.belief(slice(None), np.array([quiz.began for quiz in quizzes])), state.grade_mean)
