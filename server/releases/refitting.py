"""A refit: fit new models, compare them with the live ones on held-out students, and keep them only if better."""

import time
from dataclasses import asdict, dataclass, replace
from typing import Literal

from irt.fitting.comparison import Comparison, compare, up_to
from irt.fitting.rivals import QuestionMean
from irt.fitting.stack import Progress, fit_stack
from irt.parameters import Models
from irt.tracer import Tracer
from notions.outline import Outline
from notions.release import pack
from server.courses.drafts import load_finished
from server.courses.models import Course
from server.courses.parts import Parts
from server.privacy.small_counts import without_small_counts
from server.releases.models import Fit, Release, live_release
from server.traces.evidence import load_evidence

FEWEST_TO_FIT = 200  # answers
FEWEST_TO_JUDGE = 50
FEWEST_JUDGES = 3  # held-out students


@dataclass(frozen=True)
class Refit:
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
    live = live_release(course)
    outline = _every_question(course, live)
    progress("Reading the answers")
    evidence = load_evidence(course.slug, outline)
    answers = evidence.answers
    training, test = answers[~evidence.held_out], answers[evidence.held_out]
    report = Refit(
        course.slug, seed, answers.fingerprint(), len(answers), answers.learner_count, len(test), test.learner_count
    )
    if len(training) < FEWEST_TO_FIT or len(test) < FEWEST_TO_JUDGE or test.learner_count < FEWEST_JUDGES:
        return report

    replaces = live.fit if live else None
    old = _tracer(outline, replaces.load() if replaces else None)
    models = fit_stack(outline.bank, training, outline.parameters(), old.parameters, seed, progress)
    models = without_small_counts(models, outline.bank, training, outline.parameters())
    progress("Comparing on held-out students")
    scores = compare(_tracer(outline, models), old, QuestionMean(outline.bank, training), test)
    seconds = round(time.perf_counter() - began, 2)
    report = replace(report, outcome="better" if scores.better else "no_better", scores=scores, seconds=seconds)
    if scores.better:
        _keep(course, up_to(scores.kept, models), replaces, report)
    return report


def _every_question(course: Course, live: Release | None) -> Outline:
    """The draft's finished questions and the live release's, since the models may be published with either."""
    draft = Outline.of(load_finished(course))
    if not live:
        return draft
    published = live.open().outline
    chapters = {chapter.id: chapter for outline in (draft, published) for chapter in outline.chapters}
    listings = {listing.item: listing for outline in (draft, published) for listing in outline.listings}
    return replace(published, chapters=tuple(chapters.values()), listings=tuple(listings.values()))


def _tracer(outline: Outline, models: Models | None) -> Tracer:
    """As a phone would have it."""
    return Tracer(outline.bank, outline.models(models))


def _keep(course: Course, models: Models, replaces: Fit | None, report: Refit) -> None:
    save = Parts(course.slug).save
    Fit.objects.create(
        course=course,
        replaces=replaces,
        parameters=save(pack(models.parameters)).digest,
        networks={name: save(onnx).digest for name, onnx in models.networks.items()},
        report=asdict(report),
    )
