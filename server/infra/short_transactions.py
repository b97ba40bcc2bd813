"""Long work in short transactions. SQLite has one writer and no queue, so syncs get in only during a pause."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet

from server.infra.sql import batches

STEP = 0.05  # seconds for which writers are kept out
PAUSE = 0.12  # seconds; a waiting writer tries again every 0.1

_held = 0.0  # seconds since the last pause


@contextmanager
def short_transaction() -> Iterator[None]:
    """Pauses afterwards, once it and those before it have kept writers out for a step."""
    global _held
    began = time.monotonic()
    with transaction.atomic():
        yield
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        _held += time.monotonic() - began
        if _held > STEP:
            _held = 0.0
            time.sleep(PAUSE)


def delete_in_steps(rows: QuerySet[Any]) -> None:
    for some in batches(sorted(rows.values_list("pk", flat=True))):
        with short_transaction():
            rows.model._default_manager.filter(pk__in=some).delete()
