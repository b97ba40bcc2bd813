"""A refit: fit new models, compare them with the live ones on held-out students, and keep them only if better.

What was found is kept either way, as a `Candidate`.
"""

import time
from dataclasses import asdict, dataclass, replace
from typing import Literal

from django.db import transaction

from irt.fitting.evaluation.baselines import QuestionMean
from irt.fitting.evaluation.comparison import Comparison, compare, predict, up_to
from irt.fitting.tracer.stack import Progress
from irt.parameters import Models
from irt.tracer import Tracer
from notions.course.content import Course as Draft
from notions.course.outline import Outline
from notions.course.release import pack
from server.courses.drafts import load_finished
from server.courses.models import Course
from server.courses.parts import Parts
from server.fitting import steps
from server.fitting.evidence import Evidence, load_evidence
from server.fitting.least_data import FEWEST_JUDGES, FEWEST_TO_FIT, FEWEST_TO_JUDGE
from server.fitting.new_models import new_models
from server.fitting.preview import Preview, Trial, preview
from server.releases import deep_models, shared_difficulties
from server.releases.models import Fit, Release, live_release

_MOST_UNKEPT = 50  # reports of refits that were no better, for each course


@dataclass(frozen=True)
class Refit:
    """A refit's report. Every phone downloads it in the manifest, so what is for admins alone belongs in `Preview`."""

    course: str
    seed: int
    data: str  # a fingerprint of the answers
    answers: int
    students: int
    held_out_answers: int
    held_out_students: int
    outcome: Literal["better", "no_better", "too_little_data"] = "too_little_data"
    scores: Comparison | None = None
    seconds: float = 0.0


def refit(course: Course, seed: int, progress: Progress) -> Refit:
    """Publishes nothing. A better candidate waits for `publish`."""
    began = time.perf_counter()
    progress(steps.READING)
    live, draft = live_release(course), load_finished(course)
    outline = every_question(draft, live)
    evidence = load_evidence(course.slug, outline)
    answers = evidence.answers
    training, test = answers[~evidence.held_out], answers[evidence.held_out]
    report = Refit(
        course.slug, seed, answers.fingerprint(), len(answers), answers.learner_count, len(test), test.learner_count
    )
    if len(training) < FEWEST_TO_FIT or len(test) < FEWEST_TO_JUDGE or test.learner_count < FEWEST_JUDGES:
        _record(course, live, report, evidence)
        return report

    replaces = live.fit if live else None
    old = _tracer(outline, replaces.load() if replaces else None)
    record, shared = evidence.record[~evidence.held_out], shared_difficulties.latest(course)
    models = new_models(outline, training, record, shared, old.parameters, seed, progress)
    progress(steps.COMPARING)
    predictions = predict(_tracer(outline, models), old, QuestionMean(outline.bank, training), test)
    scores = compare(predictions)
    progress(steps.PREVIEWING)
    trial = Trial(up_to(scores.kept, models), outline, evidence, predictions, scores)
    changes = preview(course.slug, trial, draft, live.open() if live else None)
    seconds = round(time.perf_counter() - began, 2)
    report = replace(report, outcome="better" if scores.better else "no_better", scores=scores, seconds=seconds)
    fit = _stored(course, trial.models, replaces, report) if scores.better else None
    _record(course, live, report, evidence, changes, fit)
    return report


def every_question(finished: Draft, live: Release | None) -> Outline:
    """The draft's finished questions and the live release's, since the models may be published with either."""
    draft = Outline.of(finished).with_own_notions()
    if not live:
        return draft
    published = live.open().outline
    chapters = {chapter.id: chapter for outline in (draft, published) for chapter in outline.chapters}
    listings = {listing.item: listing for outline in (draft, published) for listing in outline.listings}
    return replace(published, chapters=tuple(chapters.values()), listings=tuple(listings.values()))


def _tracer(outline: Outline, models: Models | None) -> Tracer:
    """The tracer that a phone would build from these models."""
    return Tracer(outline.bank, outline.models(models))


def _stored(course: Course, models: Models, replaces: Fit | None, report: Refit) -> Fit:
    """Writes the models' files, and returns their unsaved `Fit`."""
    save = Parts(course.slug).save
    return Fit(
        course=course,
        replaces=replaces,
        parameters=save(pack(models.parameters)).digest,
        networks={name: save(onnx).digest for name, onnx in models.networks.items()},
        report=asdict(report),
    )


@transaction.atomic
def _record(
    course: Course,
    live: Release | None,
    report: Refit,
    evidence: Evidence,
    changes: Preview | None = None,
    fit: Fit | None = None,
) -> None:
    if fit:
        fit.save()
    shown = asdict(changes) if changes else {}
    deep_models.retire(course, "A newer refit came first.")
    # Unlike the fit's copy of the report, the candidate's never goes to phones.
    found = asdict(report) | {"left_out": [asdict(each) for each in evidence.left_out]}
    last_record = int(evidence.record.max(initial=0))
    course.candidates.create(rival=live, fit=fit, report=found, preview=shown, last_record=last_record)
    unkept = course.candidates.filter(fit=None)
    unkept.filter(pk__in=unkept.order_by("-pk").values("pk")[_MOST_UNKEPT:]).delete()
