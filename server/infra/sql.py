"""Plain SQL, for the queries of every sync: the ORM takes far longer to build one than the database to run it."""

from collections.abc import Iterator, Sequence, Sized
from itertools import chain
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")

_VALUES_A_QUERY = 900  # some builds of SQLite allow 999


def rows(query: str, *values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def execute(statement: str, *values: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)


def insert(table: str, columns: str, values: Sequence[tuple[Any, ...]]) -> None:
    """Many rows to a statement: `bulk_create` makes an instance of each, and `executemany` waits its turn at each."""
    at_once = _VALUES_A_QUERY // (columns.count(",") + 1)
    for some in (values[start : start + at_once] for start in range(0, len(values), at_once)):
        marks = ", ".join([placeholders(some[0])] * len(some))
        execute(f"INSERT INTO {table} ({columns}) VALUES {marks}", *chain.from_iterable(some))


def placeholders(values: Sized) -> str:
    return f"({', '.join(['%s'] * len(values))})"


def batches(values: Sequence[T]) -> Iterator[Sequence[T]]:
    """Few enough for one query each."""
    return (values[start : start + _VALUES_A_QUERY] for start in range(0, len(values), _VALUES_A_QUERY))
