"""Where in the studio each finding is mended."""

from collections.abc import Iterable

from django.urls import reverse

from notions.authoring.gaps import Finding
from server.courses.models import Course

_PARAMETERS = {
    "chapter": "chapter",
    "questions": "chapter",
    "lessons": "chapter",
    "question": "question",
    "notion": "notion",
    "merge_notions": "notion",
}


def linked(course: Course, findings: Iterable[Finding]) -> list[tuple[Finding, str]]:
    return [(finding, _address(course, finding)) for finding in findings]


def _address(course: Course, finding: Finding) -> str:
    query = [(_PARAMETERS[finding.where], id) for id in (finding.id, finding.other) if id]
    return reverse(f"studio:{finding.where}", args=[course.slug], query=query)
