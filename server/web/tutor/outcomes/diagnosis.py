"""The diagnosis as a tutor reads it: groups, then notions, then students. Each table is also a file."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from django.http import HttpResponse

from irt.fitting.dina.diagnosis import HAS_OVER, LACKS_UNDER
from irt.fitting.dina.evidence import CannotDiagnose
from server.classes.models import SchoolClass
from server.insights.outcomes.diagnosis import ClassDiagnosis, TestTaker, diagnose_class
from server.web.shared.params import page_of
from server.web.shared.replies import csv_response
from server.web.shared.roles import PageRequest
from server.web.tutor.access import assignment_asked, class_page, show

_STUDENTS_A_PAGE = 40
_FEW_ANSWERS = 3  # to a notion, from a student

Table = tuple[Sequence[str], Sequence[Sequence[object]]]


class StudentGroup(NamedTuple):
    lacking: list[str]
    students: list[TestTaker]


class NotionRow(NamedTuple):
    title: str
    merged: bool
    lacking: list[TestTaker]
    unsure: int
    having: int
    not_asked: int


class VerdictCell(NamedTuple):
    verdict: str  # lacks, unsure, has or not asked
    percent: int | None
    answers: int


@class_page
def diagnosis(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
    test = assignment_asked(request, school_class, kind="test")
    shown: dict[str, object] = {"assignment": test}
    if test and test.is_test:
        try:
            found = diagnose_class(test, school_class)
        except CannotDiagnose as error:
            shown["refusal"] = str(error)
        else:
            if (table := request.GET.get("csv", "")) in _TABLES:
                return csv_response(f"{school_class.name} {test.title} {table}", *_TABLES[table](found))
            shown |= _shown(request, found)
    return show(request, school_class, "outcomes/diagnosis", shown)


def _shown(request: PageRequest, found: ClassDiagnosis) -> dict[str, object]:
    page = page_of(request, range(len(found.students)), _STUDENTS_A_PAGE)
    groups, asked = _groups(found), found.diagnosis.asked
    return {
        "found": found,
        "groups": [group for group in groups if len(group.students) > 1],
        "alone": [group for group in groups if len(group.students) == 1],
        "notions": _notions(found),
        "headings": _headings(found),
        "rows": [(found.students[person], _cells(found, person)) for person in page],
        "page": page,
        "thin": asked.size and asked.mean() < _FEW_ANSWERS,
        "lacks_under": round(100 * LACKS_UNDER),
        "has_over": round(100 * HAS_OVER),
    }


def _headings(found: ClassDiagnosis) -> list[str]:
    return [" + ".join(titles) for titles in found.titles]


def _groups(found: ClassDiagnosis) -> list[StudentGroup]:
    headings = _headings(found)
    return [
        StudentGroup([headings[attribute] for attribute in group.lacking], [found.students[n] for n in group.people])
        for group in found.diagnosis.groups()
    ]


def _notions(found: ClassDiagnosis) -> list[NotionRow]:
    """A row for each notion, first the one that most students lack."""
    rows = []
    for attribute, title in enumerate(_headings(found)):
        lacking = [found.students[n] for n in np.flatnonzero(found.diagnosis.lacks[:, attribute])]
        asked = int(np.count_nonzero(found.diagnosis.asked[:, attribute]))
        having = int(found.diagnosis.has[:, attribute].sum())
        merged, unsure = len(found.titles[attribute]) > 1, asked - having - len(lacking)
        rows.append(NotionRow(title, merged, lacking, unsure, having, len(found.students) - asked))
    return sorted(rows, key=lambda row: (-len(row.lacking), row.having))


def _cells(found: ClassDiagnosis, person: int) -> list[VerdictCell]:
    """One student's verdict on each notion. No test is certain, so no chance is shown as 0 or 100."""
    diagnosis = found.diagnosis
    verdicts = np.where(diagnosis.lacks[person], "lacks", np.where(diagnosis.has[person], "has", "unsure"))
    percents = np.clip(np.round(100 * diagnosis.chances[person]), 1, 99).astype(int)
    cells = map(VerdictCell, verdicts.tolist(), percents.tolist(), diagnosis.asked[person].tolist())
    return [cell if cell.answers else VerdictCell("not asked", None, 0) for cell in cells]


def _groups_table(found: ClassDiagnosis) -> Table:
    return ("group", "name", "username", "probably lacks"), [
        (number, student.name, student.username, "; ".join(group.lacking))
        for number, group in enumerate(_groups(found), 1)
        for student in group.students
    ]


def _notions_table(found: ClassDiagnosis) -> Table:
    return ("notion", "probably lack it", "cannot tell", "probably have it", "not asked", "who probably lacks it"), [
        (row.title, len(row.lacking), row.unsure, row.having, row.not_asked, "; ".join(s.name for s in row.lacking))
        for row in _notions(found)
    ]


def _chances_table(found: ClassDiagnosis) -> Table:
    headings = _headings(found)
    return ("name", "username", "notion", "verdict", "chance of having it (%)", "answers"), [
        (student.name, student.username, heading, *cell)
        for person, student in enumerate(found.students)
        for heading, cell in zip(headings, _cells(found, person), strict=True)
    ]


_TABLES: dict[str, Callable[[ClassDiagnosis], Table]] = {
    "groups": _groups_table,
    "notions": _notions_table,
    "chances": _chances_table,
}
