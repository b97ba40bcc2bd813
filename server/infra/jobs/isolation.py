"""Keeps one damaged course, or one odd platform, from stopping the rest of the worker's round."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error

_log = logging.getLogger("django.jobs")


@contextmanager
def contained(failure: str) -> Iterator[None]:
    """Logs those words. A fault of the database goes on up, to the loop that waits for it to come back."""
    try:
        yield
    except Error:
        raise
    except Exception:
        _log.exception(failure)
