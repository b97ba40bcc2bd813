"""What students have reported of a course's questions, for those who can mend them."""

import json
from collections import Counter
from dataclasses import dataclass

from notions.records import Problem, ProblemReport, from_plain
from server.accounts.models import Role, User
from server.courses.models import Course
from server.traces.models import Record

_LATEST_REPORTS = 1000
_MOST_QUESTIONS = 20
_MOST_NOTES = 3
_WORDS = {
    Problem.CANNOT_SHOW: "does not show",
    Problem.WRONG_KEY: "wrong key",
    Problem.UNCLEAR: "unclear",
    Problem.OTHER: "other",
}


@dataclass(frozen=True)
class Reported:
    question: str
    problems: list[tuple[str, int]]  # and how many students reported each
    notes: list[str]


def reported_questions(user: User, course: Course) -> list[Reported]:
    """The most reported first. Editing a question takes it off the list."""
    if user.role not in (Role.ADMIN, Role.EXPERT):
        return []
    rows = Record.objects.filter(course=course.slug, kind=ProblemReport.kind).order_by("-pk")[:_LATEST_REPORTS]
    reports: dict[tuple[str, str], dict[int, ProblemReport]] = {}
    for student, body in rows.values_list("student_id", "body"):
        (report,) = from_plain([json.loads(body)])
        if isinstance(report, ProblemReport) and report.question.isprintable():
            reports.setdefault((report.question, report.version), {}).setdefault(student, report)
    drafts = course.questions.filter(key__in={key for key, _ in reports}).values_list("key", "draft__version")
    current = sorted((list(reports[draft].values()) for draft in drafts if draft in reports), key=len, reverse=True)
    return [
        Reported(
            own[0].question,
            Counter(_WORDS[report.problem] for report in own).most_common(),
            [report.note for report in own if report.note][:_MOST_NOTES],
        )
        for own in current[:_MOST_QUESTIONS]
    ]
