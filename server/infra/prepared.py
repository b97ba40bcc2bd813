"""Queries of every sync or page. Building one costs the ORM twenty times what running it costs the database."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


class Prepared(Generic[M]):
    """A query, compiled once with stand-in values and then run with real ones in their place."""

    def __init__(self, build: Callable[..., QuerySet[M, Any]], *kinds: type[int] | type[str]) -> None:
        self._build = build
        self._stand_ins = [kind(1_987_654_321 + place) for place, kind in enumerate(kinds)]

    def __call__(self, *values: int | str) -> list[Any]:
        """The rows of a `values_list`, as the driver gives them."""
        _, sql, parameters = self._compiled
        real = dict(zip(self._stand_ins, values, strict=True))
        return rows(sql, [real.get(parameter, parameter) for parameter in parameters])

    def first(self, *values: int | str) -> M | None:
        """For a query that gives instances of one model."""
        compiler, *_ = self._compiled
        model: type[M] = compiler.query.model
        fields = [column.target.attname for column, *_ in compiler.select]
        return next(
            (model.from_db(DEFAULT_DB_ALIAS, fields, row) for row in compiler.results_iter([self(*values)])), None
        )

    @cached_property
    def _compiled(self) -> tuple[Any, str, Sequence[Any]]:
        compiler = self._build(*self._stand_ins).query.get_compiler(DEFAULT_DB_ALIAS)
        return compiler, *compiler.as_sql()


def rows(sql: str, parameters: Sequence[Any]) -> list[Any]:
    """On the driver's own connection, since Django's cursors cost more than a query by key."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None or database.health_check_enabled:
        database.close_if_health_check_failed()
        database.ensure_connection()
    with database.wrap_database_errors:
        marked = sql.replace("%s", "?") if database.vendor == "sqlite" else sql
        cursor = database.connection.execute(marked, parameters)
        return cursor.fetchall() if cursor.description else []
