"""Reading what the forms of a class send."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from django.http import QueryDict

from notions.course import GRADES
from notions.errors import Refused

M = TypeVar("M", bound=Model)


def ticked(rows: QuerySet[M], sent: QueryDict, field: str) -> QuerySet[M]:
    """Those of `rows` whose keys were sent. Any other key is passed over."""
    return rows.filter(pk__in=[key for key in sent.getlist(field) if key.isdecimal() and len(key) < 18])


def chosen(rows: QuerySet[M], sent: QueryDict, field: str) -> M:
    if (row := ticked(rows, sent, field).first()) is None:
        raise Refused(f"Choose a {field} from the list.")
    return row


def grade_in(sent: QueryDict) -> int:
    if (typed := sent.get("grade", "").strip()) not in map(str, GRADES):
        raise Refused(f"The grade is a whole number, from {GRADES[0]} to {GRADES[-1]}.")
    return int(typed)
