"""What a push would change, for an admin to look at first. None of it goes to phones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from irt.arrays import Floats
from irt.fitting.evaluation.comparison import CalibrationBin, Comparison, Predictions, bands
from irt.fitting.scores import Scores
from irt.parameters import Models, Parameters
from notions.course.content import Course as Draft
from notions.course.outline import Outline
from notions.course.release import Release, pack
from notions.formats.release_writer import chapter_cut_points
from server.accounts.models import User
from server.fitting.evidence import Evidence
from server.fitting.strategy_shift import Rules, Shift, strategy_shift

_MOST_MOVED = 10
_LONGEST_TEXT = 1000
_WORTH_TELLING = 0.01  # of a change in the chance of a right answer


@dataclass(frozen=True)
class Contender:
    role: str  # candidate, live, baseline, or layer: the candidate stopped at another layer than the one it would ship
    model: str
    scores: Scores


@dataclass(frozen=True)
class Move:
    question: str
    text: str  # Markdown
    chapter: str  # its title
    old: float  # the chance that a student of the chapter's grade answers it right
    new: float
    students: int  # whose answers it was fitted on


@dataclass(frozen=True)
class Preview:
    contenders: list[Contender]
    live_bands: list[CalibrationBin]
    candidate_bands: list[CalibrationBin]
    moved: list[Move]
    shift: Shift
    origins: dict[str, int]  # how many of the students are real, simulated or imported
    download: int  # bytes, near enough


@dataclass(frozen=True)
class Trial:
    """A candidate, and what it was fitted and judged on."""

    models: Models
    outline: Outline
    evidence: Evidence
    predictions: Predictions
    comparison: Comparison


def preview(course: str, trial: Trial, draft: Draft, live: Release | None) -> Preview:
    """What pushing the candidate would change. It uses the live content, since that is what a push goes out with."""
    outline = live.outline if live else trial.outline
    old = Rules(live.tuning.parameters, live.tuning.cut_points) if live else _rules(outline, None)
    new, evidence = _rules(outline, trial.models), trial.evidence
    places = np.array([outline.bank.index.get(item, -1) for item in trial.outline.bank.items])[evidence.answers.item]
    answers = replace(evidence.answers, item=places)[places >= 0]
    predicted = trial.predictions
    return Preview(
        contenders=_contenders(trial.comparison),
        live_bands=bands(predicted.correct, predicted.live),
        candidate_bands=bands(predicted.correct, predicted.layers[trial.comparison.kept]),
        moved=_moved(outline, old.parameters, new.parameters, draft, live),
        shift=strategy_shift(course, outline, answers, evidence.students, old, new),
        origins=_origins(evidence),
        download=len(pack(new.parameters)) + sum(map(len, trial.models.networks.values())),
    )


def _rules(outline: Outline, models: Models | None) -> Rules:
    parameters = outline.models(models).parameters
    return Rules(parameters, chapter_cut_points(outline, parameters))


def _contenders(comparison: Comparison) -> list[Contender]:
    layers, kept = comparison.layers, comparison.kept
    return [
        Contender("candidate", kept, layers[kept]),
        Contender("live", "", comparison.live),
        Contender("baseline", "question-mean", comparison.baseline),
        *(Contender("layer", name, scores) for name, scores in layers.items() if name != kept),
    ]


def _moved(outline: Outline, old: Parameters, new: Parameters, draft: Draft, live: Release | None) -> list[Move]:
    """The questions that changed most, by chance of a right answer, since the scale of difficulty may itself shift."""
    was, now = (_usual_chances(outline, parameters) for parameters in (old, new))
    change, drafted, moves = np.abs(now - was), {question.item: question for question in draft.questions}, []
    for place in np.argsort(-change, kind="stable")[: min(_MOST_MOVED, (change >= _WORTH_TELLING).sum())].tolist():
        listing = outline.listings[place]
        question = live.question(place) if live else drafted[listing.item]
        title = outline.graph.chapters[listing.chapter].title
        text = question.text[:_LONGEST_TEXT]
        moves.append(Move(question.id, text, title, was[place], now[place], new.answered[place]))
    return moves


def _usual_chances(outline: Outline, parameters: Parameters) -> Floats:
    means: Mapping[int, float] = {grade: parameters.grade_mean(grade) for grade in set(outline.item_grades)}
    usual = np.array([means[grade] for grade in outline.item_grades])
    return parameters.curves().expected_chance(usual, np.ones_like(usual))


def _origins(evidence: Evidence) -> dict[str, int]:
    fitted = set(evidence.students[np.unique(evidence.answers.learner)].tolist())
    return dict(Counter(origin for pk, origin in User.objects.values_list("pk", "origin") if pk in fitted))
