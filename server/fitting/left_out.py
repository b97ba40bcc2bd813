"""The students whose answers a refit left out as impossible."""

from server.accounts.models import User
from server.releases.models import Candidate


def left_out_of(candidate: Candidate) -> list[tuple[User, str]]:
    """Each with the reason. A refit stores only their keys, so an erased student drops off the list."""
    reasons = {each["student"]: each["reason"] for each in candidate.report.get("left_out", ())}
    students = sorted(User.objects.in_bulk(reasons).values(), key=lambda student: student.username)
    return [(student, reasons[student.pk]) for student in students]
