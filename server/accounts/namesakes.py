"""Telling whether two names may be one child's, and telling two children of one name apart."""

import re
from functools import lru_cache

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When
from django.db.models.functions import Concat

from notions.plain import searchable
from server.accounts.models import User


@lru_cache(maxsize=50_000)
def loosely(name: str) -> str:
    """A form in which “DUPONT, Zoe” equals “Zoé Dupont”."""
    return " ".join(sorted(filter(None, re.split(r"[\s,-]+", searchable(name)))))


def shown_name() -> Case:
    """To annotate students with: the name, and the username too if another student has that name."""
    others = User.objects.real_students().filter(name=OuterRef("name")).exclude(pk=OuterRef("pk"))
    return Case(When(Exists(others), Concat("name", Value(" ("), "username", Value(")"))), default=F("name"))


def named(students: QuerySet[User]) -> list[str]:
    return list(students.annotate(shown=shown_name()).order_by("name", "username").values_list("shown", flat=True))


def namesakes_of(name: str) -> QuerySet[User]:
    """The students who sign in and may be that person."""
    students, wanted = User.objects.real_students(), loosely(name)
    return students.filter(pk__in=[pk for pk, each in students.values_list("pk", "name") if loosely(each) == wanted])
