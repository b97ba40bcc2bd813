"""Works out every question's statistics from a fit of its own, so that they wait for no refit and no release."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from django.db import transaction

from irt.arrays import Ints
from irt.fitting.analysis.clustering import cluster_items
from irt.fitting.analysis.item_fit import item_fit
from irt.fitting.analysis.item_report import item_records
from irt.fitting.analysis.leave_one_out import leave_one_out
from irt.fitting.calibration.fit import Priors, calibrate
from irt.fitting.calibration.standard_errors import standard_errors
from irt.fitting.tracer.item_layer import people_by_grade
from notions.course.grading import ASKED_FOR_HELP, Response
from notions.course.outline import Outline
from notions.course.question import Question, item_of
from notions.plain import converter
from server.courses.drafts import load_frame
from server.courses.models import Course
from server.courses.stored import from_body
from server.fitting.evidence import Evidence, load_evidence
from server.fitting.small_counts import FEWEST_STUDENTS
from server.insights.quality.concerns import Observed, judged
from server.insights.quality.models import Analysis, Statistics
from server.insights.quality.outdated_marks import find_outdated
from server.insights.quality.responses import pooled
from server.traces.columns import variant_in
from server.traces.models import Record


@dataclass(frozen=True)
class _Answered:
    questions: dict[str, Question]  # by item
    current: set[str]


def analyse(course: Course, progress: Callable[[str], None] = lambda _: None) -> Analysis:
    """Replaces the stored statistics in one step."""
    progress("Reading the answers")
    answered = _answered(course)
    rows, answers, students = list[Statistics](), 0, 0
    if answered.questions:
        frame = load_frame(course)
        outline = Outline.of(replace(frame, questions=tuple(answered.questions.values())), with_sealed=True)
        evidence = load_evidence(course.slug, outline)
        first = evidence.answers.previous_tries() < 0
        answers, students = int(first.sum()), evidence.answers.learner_count
        if students >= FEWEST_STUDENTS:
            progress("Fitting the questions")
            firsts = Evidence(
                evidence.answers[first], evidence.held_out[first], evidence.record[first], evidence.students
            )
            rows = list(_statistics(course, outline, firsts, answered))
    outdated = converter.unstructure(find_outdated(course))
    with transaction.atomic():
        course.statistics.all().delete()
        Statistics.objects.bulk_create(rows, batch_size=500)
        found = {
            "answers": answers,
            "students": students,
            "outdated": outdated,
            "old_items": sorted(answered.questions.keys() - answered.current),
        }
        return Analysis.objects.update_or_create(course=course, defaults=found)[0]


def _answered(course: Course) -> _Answered:
    """The draft's questions under each answer key that students have answered."""
    graded_by = Record.objects.filter(course=course.slug).graded().values("graded_by")
    items = set(course.versions.filter(pk__in=graded_by).values_list("item", flat=True))
    chapters = set(course.chapters.values_list("key", flat=True))
    drafts = {key: rest for key, *rest in course.questions.values_list("key", "chapter", "draft__version")}
    questions = {}
    for key, version, body in course.versions.order_by("pk").values_list("question", "version", "body").iterator():
        if (item := item_of(key, version)) in items and key in drafts and drafts[key][0] in chapters:
            question = from_body(body)
            has_a_key = all(any(choice.correct for choice in each.choices) for each in question.keyed)
            if has_a_key and question.guessing_floor < 1 and question.kind != "card":
                questions[item] = replace(question, chapter=drafts[key][0])
    return _Answered(questions, {item_of(key, version) for key, (_, version) in drafts.items()})


def _statistics(course: Course, outline: Outline, firsts: Evidence, answered: _Answered) -> Iterator[Statistics]:
    answers, guess = firsts.answers, outline.parameters()
    person, grades, groups = people_by_grade(answers, guess)
    data, priors = (person, answers.item, answers.correct), Priors.around(guess.curves())
    fit = calibrate(*data, len(outline.bank), priors=priors, groups=groups, tolerance=1e-3)
    errors = standard_errors(*data, fit, priors=priors, groups=groups)
    fitted = item_records(outline.bank.items, fit, errors, item_fit(*data, fit, groups=groups))
    ability, chance = leave_one_out(*data, fit, groups)
    means = replace(guess, grade_means=dict(zip(grades.tolist(), fit.group_means.tolist(), strict=True)))

    is_current = np.array([item in answered.current for item in outline.bank.items])[answers.item]
    alike = cluster_items(person[is_current], answers.item[is_current], (answers.correct - chance)[is_current])
    mapped = (
        dict(zip(alike.items.tolist(), zip(alike.group.tolist(), alike.places.tolist(), strict=True), strict=True))
        if alike
        else {}
    )
    responses = _responses(course, firsts.record)
    by_item = np.split(np.argsort(answers.item, kind="stable"), np.cumsum([each["answers"] for each in fitted])[:-1])
    for place, (record, rows) in enumerate(zip(fitted, by_item, strict=True)):
        if len(np.unique(answers.learner[rows])) < FEWEST_STUDENTS:
            continue
        origin = means.grade_mean(outline.item_grades[place])
        question = answered.questions[record["item"]]
        given = [pooled(question, *responses[row], correct=answers.correct[row]) for row in rows.tolist()]
        observed = Observed(ability[rows] - origin, answers.correct[rows], given)
        row = judged(question, record | {"b": record["b"] - origin}, observed)
        row.course, row.current = course, record["item"] in answered.current
        if place in mapped:
            group, (row.x, row.y) = mapped[place]
            row.group = group + 1
        yield row


def _responses(course: Course, records: Ints) -> list[tuple[str, Response]]:
    """The variant and the response of each record. The response is empty if it is unknown or asked for help."""
    places = {pk: place for place, pk in enumerate(records.tolist())}
    responses: list[tuple[str, Response]] = [("", ())] * len(places)
    shared: dict[tuple[str, Response], tuple[str, Response]] = {}  # a school gives the same few responses over and over
    stored = Record.objects.filter(course=course.slug).graded().values_list("pk", "response", "rest")
    for pk, given, rest in stored.iterator(20_000):
        if given and pk in places and (entered := tuple(json.loads(given))) != ASKED_FOR_HELP:
            response = variant_in(rest), entered
            responses[places[pk]] = shared.setdefault(response, response)
    return responses
