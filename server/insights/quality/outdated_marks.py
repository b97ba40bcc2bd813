"""The past answers that today's rules would mark otherwise than the earlier ones did."""

import json
from collections import Counter
from dataclasses import dataclass

from django.db.models import Count

from notions.course.grading import is_correct
from notions.plain import converter
from server.courses.models import Course
from server.courses.stored import from_body
from server.fitting.small_counts import FEWEST_STUDENTS
from server.insights.quality.models import Analysis
from server.traces.earlier_marking import earlier_verdict
from server.traces.models import Record, RegradeOrder

_MOST_SHOWN = 5


@dataclass(frozen=True)
class Outdated:
    """Of one question under one key."""

    question: str
    item: str
    to_right: int
    to_wrong: int
    students: int  # at least
    examples: tuple[tuple[str, bool], ...]  # what enough students typed to be anonymous, and its mark today


def find_outdated(course: Course) -> list[Outdated]:
    typed = {}
    for pk, body in course.versions.values_list("pk", "body").iterator():
        if earlier_verdict(question := from_body(body), ("",), course.language) is not None:
            typed[pk] = question
    marked = Record.objects.filter(course=course.slug, correct__isnull=False).with_response()
    columns = "graded_by", "response", "release__language", "correct"
    alike = marked.values_list(*columns).annotate(Count("pk"), Count("student", distinct=True))
    answers: dict[tuple[str, str], Counter[bool]] = {}
    students: dict[tuple[str, str], Counter[tuple[str, bool]]] = {}
    for version, given, language, was, count, people in alike.iterator():
        found, response = typed.get(version), tuple(json.loads(given or "[]"))
        if found and response and (now := is_correct(found, response, language or course.language)) != was:
            answers.setdefault((found.id, found.item), Counter())[now] += count
            students.setdefault((found.id, found.item), Counter())[response[0], now] += people
    return [
        Outdated(
            *key,
            counts[True],
            counts[False],
            max(students[key].values()),
            tuple(each for each, people in students[key].most_common(_MOST_SHOWN) if people >= FEWEST_STUDENTS),
        )
        for key, counts in sorted(answers.items())
    ]


def offered(course: Course) -> list[Outdated]:
    """As the last analysis found them, less those whose regrade has been ordered since."""
    found = Analysis.objects.filter(course=course).values_list("outdated", flat=True).first() or []
    orders = course.regrades.filter(state__in=(RegradeOrder.State.SAME_KEY, RegradeOrder.State.IN_FORCE))
    ordered = set(orders.values_list("old_item", flat=True))
    drafted = set(course.questions.filter(key__in=[each["question"] for each in found]).values_list("key", flat=True))
    outdated = converter.structure(found, list[Outdated])
    return [each for each in outdated if each.item not in ordered and each.question in drafted]
