"""What students have reported of a course's questions, for those who can mend them."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext, gettext_noop

from notions.learner.records import Problem, ProblemReport
from server.courses.models import Course
from server.traces.models import Record, Records

_LATEST_REPORTS = 1000
_MOST_NOTES = 3
_WORDS = {
    Problem.CANNOT_SHOW: gettext_noop("does not show"),
    Problem.WRONG_KEY: gettext_noop("wrong key"),
    Problem.UNCLEAR: gettext_noop("unclear"),
    Problem.OTHER: gettext_noop("other"),
}


@dataclass(frozen=True)
class Reported:
    question: str
    problems: list[tuple[str, int]]  # and how many students reported each
    notes: list[str]

    @property
    def students(self) -> int:
        return sum(count for _, count in self.problems)


def open_reports(course: Course) -> list[Reported]:
    """The most reported first. Editing a question takes it off the list."""
    reports = _by_version(_rows(course))
    drafts = course.questions.filter(key__in={key for key, _ in reports}).values_list("key", "draft__version")
    current = (_summed(reports[draft], _MOST_NOTES) for draft in drafts if draft in reports)
    return sorted(current, key=lambda reported: -reported.students)


def reports_on(course: Course, question: str) -> dict[str, Reported]:
    """By version, with every note. None names a student or a date."""
    rows = _rows(course).filter(Q(version__question=question) | Q(version=None))
    return {
        version: _summed(own, _LATEST_REPORTS) for (key, version), own in _by_version(rows).items() if key == question
    }


def _rows(course: Course) -> Records:
    return Record.objects.filter(course=course.slug, kind=ProblemReport.kind)


def _by_version(rows: Records) -> dict[tuple[str, str], dict[int, ProblemReport]]:
    """Each student's latest report, by question and version."""
    reports: dict[tuple[str, str], dict[int, ProblemReport]] = {}
    for report, student in rows.order_by("-pk")[:_LATEST_REPORTS].read_with("student"):
        if report.question.isprintable():
            reports.setdefault((report.question, report.version), {}).setdefault(student, report)
    return reports


def _summed(by_student: dict[int, ProblemReport], most_notes: int) -> Reported:
    own = list(by_student.values())
    problems = Counter(gettext(_WORDS[report.problem]) for report in own).most_common()
    return Reported(own[0].question, problems, [report.note for report in own if report.note][:most_notes])
