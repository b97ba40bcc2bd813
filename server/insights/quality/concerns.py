"""Turns one question's fit and answers into its stored statistics, with any concern about it."""

import math
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from irt.arrays import Bools, Floats
from irt.fitting.analysis import distractors
from irt.fitting.analysis.item_report import ItemRecord, fits_poorly
from notions.course.grading import Response, as_typed
from notions.course.question import TYPED_KINDS, Question
from notions.plain import to_json
from server.fitting.small_counts import FEWEST_STUDENTS
from server.insights.quality.models import (
    FEWEST_TO_JUDGE,
    Concern,
    CurvePoint,
    Estimate,
    QuestionDetails,
    ResponseShares,
    Statistics,
)

_Z95 = 1.96
_FLAT = 0.65  # Baker's bound of a "low" discrimination
_TOO_EASY = 0.95
_HARD_WITHOUT_GUESSING = 0.1
_MOST_TYPED = 10
_JOINER = "\n"


@dataclass(frozen=True, eq=False)
class Observed:
    """One row for each student."""

    ability: Floats
    correct: Bools
    responses: list[Response]


def judged(question: Question, fitted: ItemRecord, observed: Observed) -> Statistics:
    """The question's statistics, unsaved and without a course. `fitted` is one of `item_records`."""
    details, concern, urgency = _estimates(fitted), None, 0.0
    if len(observed.correct) >= FEWEST_TO_JUDGE:
        observed = replace(observed, responses=[_plain(question, response) for response in observed.responses])
        given = [_JOINER.join(response) for response in observed.responses]
        rival, lead = distractors.rival(observed.ability, observed.correct, given, question.guessing_floor) or ("", 0.0)
        bands = distractors.bands(observed.ability, observed.correct)
        details = replace(
            details,
            points=tuple(
                CurvePoint(band.ability, band.answers, _rounded(band.share, *band.interval)) for band in bands
            ),
            picks=_picks(question, observed),
            rival=tuple(rival.split(_JOINER)) if rival else (),
        )
        concern, urgency = _concern(question, fitted, details, observed.correct, lead)
    return Statistics(
        question=question.id,
        key=question.version.partition(".")[0],
        students=len(observed.correct),
        share_right=float(observed.correct.mean()),
        difficulty=details.b.value,
        discrimination=details.a.value,
        concern=concern,
        urgency=urgency,
        details=to_json(details),
    )


def _concern(
    question: Question, fitted: ItemRecord, details: QuestionDetails, correct: Bools, lead: float
) -> tuple[Concern | None, float]:
    """The gravest concern, and its urgency. Except for a wrong key, the whole 95% interval must support it."""
    low, high = distractors.AbilityBand(0, len(correct), int(correct.sum())).interval
    if lead or fitted["likely_wrong_key"]:
        return Concern.WRONG_KEY, max(lead, -fitted["ability_correlation"] * math.sqrt(len(correct) - 1))
    if high < max(question.guessing_floor, _HARD_WITHOUT_GUESSING):
        return Concern.TOO_HARD, -high
    if details.a.high < _FLAT:
        return Concern.FLAT, -details.a.high
    if fits_poorly(fitted):
        return Concern.POOR_FIT, fitted["misfit"]
    return (Concern.TOO_EASY, low) if low > _TOO_EASY else (None, 0.0)


def _estimates(fitted: ItemRecord) -> QuestionDetails:
    """Each interval is taken on the scale of its prior, so that it stays within what the parameter can be."""
    a, b, c = (fitted[name] for name in "abc")
    on_a, on_b, on_c = (_Z95 * (fitted[f"se_{name}"] or 0.0) for name in "abc")
    times = math.exp(min(on_a / a, 5))
    odds = math.exp(min(on_c / (c * (1 - c)), 10)) if c else 1.0
    return QuestionDetails(
        _rounded(a, a / times, a * times),
        _rounded(b, b - on_b, b + on_b),
        _rounded(c, c / (c + (1 - c) * odds), c / (c + (1 - c) / odds)),
    )


def _rounded(value: float, low: float, high: float) -> Estimate:
    return Estimate(round(value, 3), round(low, 3), round(high, 3))


def _plain(question: Question, response: Response) -> Response:
    """The form in which two responses that mean the same are equal. Its parts are counted apart."""
    if question.kind == "gaps":
        filled = enumerate(zip(question.gaps, response, strict=False), 1)
        return tuple(f"{number} {_plain(gap, (given,))[0]}" for number, (gap, given) in filled)
    if question.kind == "ordering":
        return (" ".join(response),) if response else ()
    if question.kind in TYPED_KINDS:
        return tuple(as_typed(question, typed) for typed in response[:1])
    return tuple(sorted(set(response)))


def _picks(question: Question, observed: Observed) -> tuple[ResponseShares, ...]:
    """Each response's shares by ability. Typed text may identify a student, so rare responses are left out."""
    known = np.flatnonzero([bool(response) for response in observed.responses])
    if len(known) < FEWEST_TO_JUDGE:
        return ()
    thirds = distractors.levels(observed.ability[known], 3)
    counts = [
        Counter(each for row in known[thirds == n].tolist() for each in observed.responses[row]) for n in range(3)
    ]
    if question.kind in (*TYPED_KINDS, "matching", "gaps", "ordering"):
        common = sum(counts, Counter[str]()).most_common(_MOST_TYPED + len(question.choices) + 2 * len(question.gaps))
        shown = [response for response, count in common if count >= FEWEST_STUDENTS]
        if question.gaps:
            shown.sort(key=lambda each: int(each.partition(" ")[0]))
    else:
        shown = [choice.id for choice in question.choices]
    sizes = np.bincount(thirds).tolist()
    shares = [[round(own[each] / size, 3) for own, size in zip(counts, sizes, strict=True)] for each in shown]
    return tuple(
        ResponseShares(each, (weak, middle, strong)) for each, (weak, middle, strong) in zip(shown, shares, strict=True)
    )
