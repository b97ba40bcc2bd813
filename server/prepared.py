"""Queries that run on every sync. Building one costs the ORM twenty times what running it costs the database."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import QuerySet


class Prepared:
    """A `values_list` query, compiled once with stand-in values and then run with real ones in their place."""

    def __init__(self, build: Callable[..., QuerySet[Any, Any]], *kinds: type[int] | type[str]) -> None:
        self._build = build
        self._stand_ins = [kind(1_987_654_321 + place) for place, kind in enumerate(kinds)]

    def __call__(self, *values: int | str) -> list[Any]:
        sql, parameters = self._compiled
        real = dict(zip(self._stand_ins, values, strict=True))
        return rows(sql, [real.get(parameter, parameter) for parameter in parameters])

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any]]:
        return self._build(*self._stand_ins).query.sql_with_params()


def rows(sql: str, parameters: Sequence[Any]) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        found: list[Any] = cursor.cursor.fetchall()
    return found
