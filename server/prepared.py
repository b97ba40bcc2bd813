"""Queries that run on every sync. Building one costs the ORM twenty times what running it costs the database."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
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
    """On the driver's own connection, since Django's cursors cost more than a query by key."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None or database.health_check_enabled:
        database.close_if_health_check_failed()
        database.ensure_connection()
    with database.wrap_database_errors:
        marked = sql.replace("%s", "?") if database.vendor == "sqlite" else sql
        found: list[Any] = database.connection.execute(marked, parameters).fetchall()
    return found
