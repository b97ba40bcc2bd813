"""The students who are in no class, and those of them who have left the school."""

from datetime import date
from typing import Any, NamedTuple

from django.db.models import QuerySet

from server.accounts.models import User
from server.classes import editing
from server.classes.models import SchoolClass


class Leaver(NamedTuple):
    name: str
    username: str
    last_class: str
    day: date
    pk: int


def unplaced() -> QuerySet[User]:
    """The students who are in no class. Some are leavers."""
    return editing.all_students().exclude(classes__archived=False)


def all_leavers() -> list[Leaver]:
    """Those who left, and have joined no class since."""
    seats = SchoolClass.members.through.objects.filter(schoolclass__year_ended__isnull=False, user__in=unplaced())
    rows = seats.order_by("schoolclass__year_ended", "-schoolclass__left_school").values_list(
        "schoolclass__left_school",
        "user__name",
        "user__username",
        "schoolclass__name",
        "schoolclass__year_ended",
        "user",
    )
    latest: dict[int, Any] = {row[-1]: row for row in rows}
    return sorted(Leaver(*row) for has_left, *row in latest.values() if has_left)
