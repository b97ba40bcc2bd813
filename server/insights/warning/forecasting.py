"""Works out students' forecasts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from irt.fitting.analysis.forecast import LevelQuery, expected_level, expected_levels
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor
from irt.tracer import DAY
from notions.course.release import Release
from notions.learner.assignment import Assignment
from notions.learner.mastery import MASTERED_QUESTIONS, chapter_mastery
from notions.learner.state import Learner
from notions.plain import to_json
from server.assignments.delivery import assignments_of
from server.insights.outcomes.levels import questions_of
from server.insights.warning.history import StudentPast
from server.insights.warning.models import Forecast
from server.insights.warning.outcomes import outcomes_of
from server.insights.warning.outlook import FEWEST_ANSWERS, Outcome, Outlook, Prospect
from server.insights.warning.reasons import reasons_for
from server.insights.warning.stored_forecasts import ForecastSummary
from server.insights.warning.upcoming import coming
from server.traces.learners import Replay, basis_of, may_keep, replayed
from server.traces.regrading import records_of


class LoadedModel(NamedTuple):
    name: str
    digest: str
    model: Predictor


@dataclass(frozen=True)
class _Draft:
    """The data read for one student. The stamp of set work is read first, so a later edit makes it stale."""

    standing: ForecastSummary
    now: float
    replay: Replay
    history: StudentPast
    answers: Answers
    outcomes: list[Outcome]
    assignments: list[Assignment]
    ahead: list[Prospect]


def write_forecasts(students: Sequence[ForecastSummary], release: Release, deep: LoadedModel | None) -> None:
    """Takes several students at once, since a deep model reads many histories almost as fast as one."""
    drafts = [_draft(place, each, release, time.time()) for place, each in enumerate(students)]
    levels = iter(_deep_levels(deep.model, drafts, release) if deep else _phone_levels(drafts))
    for draft in drafts:
        filled = (replace(each, level=_in_line_with_mastery(draft, each, next(levels))) for each in draft.ahead)
        prospects = sorted(filled, key=lambda each: each.level)
        outlook = Outlook()
        if prospects:
            reasons = reasons_for(prospects[0], draft.replay.learner, draft.history, draft.outcomes, draft.now)
            outlook = Outlook(tuple(prospects), reasons, deep.name if deep else "")
        _store(draft, outlook, release, deep)


def _draft(place: int, standing: ForecastSummary, release: Release, now: float) -> _Draft:
    student, course = standing.student.pk, release.manifest.course
    replay = replayed(student, release, standing.student.grade)
    history = StudentPast(records_of(student, course), grade := replay.learner.grade)
    last = Forecast.objects.filter(student=student, course=course).first()
    outcomes = outcomes_of(student, history, release, last, now)
    answers = history.answers(release.outline.bank, place, grade)
    assignments = [each for each in assignments_of(student, now) if each.course == course]
    ahead = coming(replay.learner, assignments, history.records, now) if len(answers) >= FEWEST_ANSWERS else []
    ahead = [replace(each, usual=_level(Learner.new(release, grade), each, now)) for each in ahead]
    return _Draft(standing, now, replay, history, answers, outcomes, assignments, ahead)


def _level(learner: Learner, prospect: Prospect, now: float) -> float:
    places = questions_of(learner.release.outline, prospect.chapters)
    return expected_level(learner.chances(places, now), learner.release.tracer.items.c[places])


def _in_line_with_mastery(draft: _Draft, prospect: Prospect, forecast: float) -> float:
    """A chapter's own answers outweigh a forecast, so trouble elsewhere raises no warning about what is known."""
    known = list(chapter_mastery(draft.replay.learner, prospect.chapters, draft.now).values())
    if prospect.kind != "test" and known[0].questions >= MASTERED_QUESTIONS:
        return known[0].level or 0
    return max(forecast, sum(each.level or 0 for each in known if each.is_mastered) / len(known))


def _phone_levels(drafts: list[_Draft]) -> list[float]:
    return [_level(draft.replay.learner, each, draft.now) for draft in drafts for each in draft.ahead]


def _deep_levels(model: Predictor, drafts: list[_Draft], release: Release) -> list[float]:
    asks = []
    for place, draft in enumerate(drafts):
        pools = (questions_of(release.outline, each.chapters) for each in draft.ahead)
        asks += [LevelQuery(place, len(draft.answers), pool, release.tracer.items.c[pool], draft.now) for pool in pools]
    if not asks:
        return []
    return list(expected_levels(model, Answers.joined(each.answers for each in drafts if each.ahead), asks).tolist())


def _store(draft: _Draft, outlook: Outlook, release: Release, deep: LoadedModel | None) -> None:
    student, now = draft.standing.student, draft.now
    changes = [at for each in draft.assignments for at in (each.opens, each.closes) if at and at > now]
    fields = {
        "basis": basis_of(release, student.grade),
        "number": draft.replay.number,
        "work": draft.standing.work,
        "model": deep.digest if deep else "",
        "made": now,
        "good_until": min([now + DAY, *changes]),
        "answers": len(draft.answers),
        "lowest": outlook.prospects[0].level if outlook.prospects else None,
        "score": int(draft.answers.correct.sum()) / max(len(draft.answers), 1),
        "outlook": to_json(outlook),
        "outcomes": to_json(draft.outcomes),
    }
    with may_keep(student.pk, draft.replay.number) as allowed:
        if allowed:
            Forecast.objects.update_or_create(student_id=student.pk, course=release.manifest.course, defaults=fields)
