"""Whether this server can store a sync. A load balancer asks often, so most calls only read."""

import math
import secrets
import sys
import time
from threading import Lock

from django.contrib.sessions.models import Session
from django.core.signals import got_request_exception
from django.db import Error, connection, transaction
from django.http import HttpRequest
from django.utils import timezone
from ninja import Router, Status

router = Router(tags=["health"])

_TRUSTED = {True: 30.0, False: 1.0}  # seconds for which a trial stands, by whether it worked
_TRIAL_SIZE = 65_536  # more than a sync writes, since a small write may fit where a sync does not


class _Writes:
    """What this process last found."""

    def __init__(self) -> None:
        self._trying, self._worked, self._tried = Lock(), True, -math.inf

    def work(self) -> bool:
        if time.monotonic() - self._tried > _TRUSTED[self._worked] and self._trying.acquire(blocking=False):
            try:
                self._worked, self._tried = _try_a_write(), time.monotonic()
            finally:
                self._trying.release()
        return self._worked

    def doubt(self, **_: object) -> None:
        if isinstance(sys.exc_info()[1], Error):
            self._tried = -math.inf


_writes = _Writes()
got_request_exception.connect(_writes.doubt)


@router.get("/health", auth=None, response={200: dict[str, str], 503: dict[str, str]})
def health(request: HttpRequest) -> Status[dict[str, str]]:
    """Says whether the server can read its database and write to it."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return Status(503, {"status": "no database"})
    return Status(200, {"status": "ok"}) if _writes.work() else Status(503, {"status": "cannot write"})


def _try_a_write() -> bool:
    """The row is gone before anyone can see it, but its pages must reach the disk."""
    filler = secrets.token_hex(_TRIAL_SIZE // 2)
    try:
        with transaction.atomic():
            Session.objects.create(session_key=filler[:40], session_data=filler, expire_date=timezone.now()).delete()
    except Error:
        return False
    return True
