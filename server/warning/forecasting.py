"""Works out one student's forecast."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from irt.arrays import Ints
from irt.fitting.forecast import Ask, expected_level, expected_levels
from irt.fitting.replay import Predictor
from irt.tracer import DAY
from notions.learner import Learner
from notions.plain import to_json
from notions.release import Release
from server.assignments.delivery import assignments_of
from server.traces.learners import basis_of, may_keep, replayed
from server.traces.regrading import records_of
from server.warning.coming import coming, questions_of
from server.warning.history import History
from server.warning.models import Forecast
from server.warning.outcomes import outcomes_of
from server.warning.outlook import FEWEST_ANSWERS, Outlook, Prospect
from server.warning.reasons import reasons_for


class Deep(NamedTuple):
    name: str
    digest: str
    model: Predictor


def write_forecast(student: int, grade: int | None, work: str, release: Release, deep: Deep | None, now: float) -> None:
    """`work` is the stamp of what they had been set, read before this call."""
    course, replay = release.manifest.course, replayed(student, release, grade)
    learner = replay.learner
    history = History(records_of(student, course), learner.grade)
    last = Forecast.objects.filter(student=student, course=course).first()
    outcomes, answers = outcomes_of(student, history, release, last, now), history.in_bank(release.outline.bank)
    assignments = [each for each in assignments_of(student, now) if each.course == course]
    outlook = Outlook()
    if len(answers) >= FEWEST_ANSWERS and (ahead := coming(learner, assignments, history.records, now)):
        prospects = sorted(_with_levels(ahead, learner, history, deep, now), key=lambda each: each.level)
        reasons = reasons_for(prospects[0], learner, history, outcomes, now)
        outlook = Outlook(tuple(prospects), reasons, deep.name if deep else "")
    turns = [time for each in assignments for time in (each.opens, each.closes) if time and time > now]
    fields = {
        "basis": basis_of(release, grade),
        "number": replay.number,
        "work": work,
        "model": deep.digest if deep else "",
        "made": now,
        "good_until": min([now + DAY, *turns]),
        "answers": len(answers),
        "lowest": outlook.prospects[0].level if outlook.prospects else None,
        "score": sum(each.correct for each in answers) / max(len(answers), 1),
        "outlook": to_json(outlook),
        "outcomes": to_json(outcomes),
    }
    with may_keep(student, replay.number) as allowed:
        if allowed:
            Forecast.objects.update_or_create(student_id=student, course=course, defaults=fields)


def _with_levels(
    ahead: list[Prospect], learner: Learner, history: History, deep: Deep | None, now: float
) -> list[Prospect]:
    release = learner.release
    pools, floors = [questions_of(release.outline, each.chapters) for each in ahead], release.tracer.items.c

    def on_phone(whose: Learner, places: Ints) -> float:
        return expected_level(whose.chances(places, now), floors[places])

    if deep:
        answers = history.answers(release.outline.bank, 0, learner.grade)
        levels = expected_levels(deep.model, answers, [Ask(0, len(answers), each, floors[each], now) for each in pools])
    else:
        levels = np.array([on_phone(learner, places) for places in pools])
    newcomer = Learner.new(release, learner.grade)
    return [
        replace(prospect, level=level, usual=on_phone(newcomer, places))
        for prospect, places, level in zip(ahead, pools, levels.tolist(), strict=True)
    ]
