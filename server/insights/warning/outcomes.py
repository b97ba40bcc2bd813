"""A student's results, each beside the level that was, or would have been, forecast for it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from django.db.models import Max

from irt.fitting.analysis.forecast import LevelQuery, expected_levels
from irt.tracer import DAY
from notions.course.content import Chapter
from notions.course.outline import Outline
from notions.course.release import Release, UnusableRelease
from notions.learner.assignment import Kind
from notions.learner.attempts import Attempt
from notions.learner.brief import Purpose
from notions.learner.records import UNDATED, Answer
from server.assignments.models import Assignment
from server.insights.outcomes.levels import levels, questions_of
from server.insights.outcomes.sittings import GradedAnswer, StoredSitting
from server.insights.warning.history import StudentPast
from server.insights.warning.models import Forecast
from server.insights.warning.outlook import FEWEST_ANSWERS, Outcome, outcomes_in, outlook_in
from server.insights.warning.upcoming import is_ahead, key_of
from server.releases.models import Release as ReleaseRow
from server.traces.histories import End
from server.traces.learners import opened
from server.traces.models import Record

_LOOKS_BACK = 180 * DAY
_MOST_EACH = 20  # the latest, so that the keenest students do not make up the whole record


class _Trial(NamedTuple):
    key: str
    chapters: tuple[str, ...]
    answers: list[Attempt]
    is_finished: bool

    @property
    def first(self) -> Attempt:
        return self.answers[0]


def outcomes_of(
    student: int, history: StudentPast, release: Release, last: Forecast | None, now: float
) -> list[Outcome]:
    """The results, earliest first. The forecast level is fixed once; the level reached follows regrades."""
    if last and last.number == history.log.number:
        return [each for each in outcomes_in(last.outcomes) if each.time > now - _LOOKS_BACK]
    trials = [each for each in _trials(student, history, release) if each.first.time > now - _LOOKS_BACK][-_MOST_EACH:]
    settled = {each.sitting: each for each in outcomes_in(last.outcomes)} if last else {}
    too_early = {each.sitting for each in history.evidence[:FEWEST_ANSWERS]}
    fresh = [each for each in trials if not (each.first.sitting in settled or each.first.sitting in too_early)]
    settled |= {
        each.sitting: each for each in _with_expectations(student, history, release.manifest.course, fresh, last)
    }
    return [
        replace(settled[each.first.sitting], level=_reached(each, release, history.grade))
        for each in trials
        if each.first.sitting in settled
    ]


def _trials(student: int, history: StudentPast, release: Release) -> list[_Trial]:
    """For each test or chapter, the first finished sitting, or else the latest unfinished one."""
    outline, of_course = release.outline, Assignment.objects.filter(course__slug=release.manifest.course)
    taken = of_course.filter(pk__in={each[0].assignment for each in history.sittings.values()})
    tests = dict(taken.values_list("pk", "chapters"))
    homework = list(of_course.given_to(student).filter(kind=Kind.CHAPTERS).values_list("chapters", "opens"))
    found: dict[tuple[str, int], _Trial] = {}
    for id, answers in history.sittings.items():
        first, end, times_set = answers[0], history.log.ends.get(id), 0
        if first.assignment in tests:
            trial = _Trial(key_of(first.assignment), tuple(tests[first.assignment]), answers, bool(end))
        elif first.purpose == Purpose.CHAPTER and (chapter := _chapter_of(end, answers, outline)):
            times_set = sum(chapter.id in chapters and opens <= first.time for chapters, opens in homework)
            if is_ahead(chapter, history.grade, outline) and not times_set:
                continue
            trial = _Trial(key_of("", chapter.id), (chapter.id,), answers, bool(end))
        else:
            continue
        if not ((earlier := found.get((trial.key, times_set))) and earlier.is_finished):
            found[trial.key, times_set] = trial
    return sorted(found.values(), key=lambda each: each.first.time)


def _chapter_of(end: End | None, answers: list[Attempt], outline: Outline) -> Chapter | None:
    places = (outline.bank.index[each.item] for each in answers if each.item in outline.bank.index)
    return outline.graph.chapters.get(end.chapter if end else next((outline.listings[at].chapter for at in places), ""))


def _with_expectations(
    student: int, history: StudentPast, course: str, trials: list[_Trial], last: Forecast | None
) -> Iterator[Outcome]:
    said = {each.key: each.level for each in outlook_in(last.outlook).prospects} if last else {}
    unsaid = []
    for trial in trials:
        if last and trial.key in said and last.made < trial.first.time < last.good_until:
            yield Outcome(trial.key, trial.first.sitting, trial.first.time, said[trial.key], last.score)
        else:
            unsaid.append(trial)
    if unsaid:
        yield from _hindcast(student, history, course, unsaid)


def _hindcast(student: int, history: StudentPast, course: str, trials: list[_Trial]) -> Iterator[Outcome]:
    """Forecasts past sittings with the release they were taken on. Today's models may have seen their answers."""
    rows = Record.objects.log_of(student).filter(course=course, kind=Answer.kind)
    firsts = Record.objects.filter(pk__in=[history.log.rows[each.first.id] for each in trials])
    taken_on = {pk: (digest, grade) for pk, digest, grade in firsts.values_list("pk", "release__digest", "grade")}
    # An undated answer is replayed first, but may have been given at any time before its import.
    undated = rows.filter(time=UNDATED).aggregate(until=Max("received"))["until"] or UNDATED
    groups = defaultdict(list)
    for trial in trials:
        if trial.first.time > undated:
            groups[taken_on.get(history.log.rows[trial.first.id], ("", None))].append(trial)
    known = set(ReleaseRow.objects.filter(course__slug=course).values_list("digest", flat=True))
    for (digest, grade), own in groups.items():
        try:
            if digest in known:
                yield from _replayed(history, opened(course, digest), grade, own)
        except UnusableRelease:  # an old release's files may be gone, which must not stop today's warnings
            continue


def _replayed(history: StudentPast, then: Release, grade: int | None, trials: list[_Trial]) -> Iterator[Outcome]:
    answers = history.answers(then.outline.bank, 0, then.outline.grade_or_first(grade))
    asks = {}
    for trial in trials:
        seen, places = int(np.searchsorted(answers.time, trial.first.time)), questions_of(then.outline, trial.chapters)
        if seen >= FEWEST_ANSWERS and len(places):
            asks[trial.key, trial.first.sitting] = LevelQuery(
                0, seen, places, then.tracer.items.c[places], trial.first.time
            )
    if asks:
        expected = expected_levels(then.tracer, answers[: max(ask.seen for ask in asks.values())], list(asks.values()))
        for ((key, sitting), ask), level in zip(asks.items(), expected.tolist(), strict=True):
            yield Outcome(key, sitting, ask.time, level, float(answers.correct[: ask.seen].mean()))


def _reached(trial: _Trial, release: Release, grade: int) -> float | None:
    """The level reached in a sitting, from its own answers alone, as on a test's page of results."""
    if not trial.is_finished:
        return None
    sitting = StoredSitting([GradedAnswer(each.time, each.item, each.correct, each.skipped) for each in trial.answers])
    (level,) = levels([sitting], trial.chapters, release, grade)
    return level.likely / 100 if level else None
