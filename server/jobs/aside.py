"""Work that waits on other servers. Each kind has a thread, so that it holds up no job, and no job holds it up."""

import time
from collections.abc import Callable
from threading import Thread

from django.db import Error, connection

_REST = 15.0  # seconds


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
        time.sleep(_REST)
