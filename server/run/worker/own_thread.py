"""Work that waits on other servers or processes. Each kind has a thread, so it delays no job, nor a job it."""

import logging
import time
from collections.abc import Callable
from threading import Thread

from django.db import Error, connection

_REST = 15.0  # seconds

_log = logging.getLogger("django.jobs")


def keep_doing(work: Callable[[], bool | None]) -> None:
    """`work` may return True, to be called again at once."""
    Thread(target=_repeat, args=[work], daemon=True).start()


def _repeat(work: Callable[[], bool | None]) -> None:
    while True:
        try:
            while work():
                pass
        except Error:  # the worker's own loop says so
            connection.close()
        except Exception:  # nothing would start the thread again
            _log.exception("%s failed.", work.__name__)
        time.sleep(_REST)
