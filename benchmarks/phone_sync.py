"""The phone's own share of a sync, in CPU time. The school's replies are made beforehand; sync.py times the server."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from big_phone import COURSE
from report import Figure

from mobile_app.device.background import finish
from mobile_app.device.client import Client
from mobile_app.device.downloads import allow, bring
from mobile_app.device.profile import OfferedCourse, Profile
from mobile_app.device.sync import send
from mobile_app.device.transport import over_http
from mobile_app.screens.connection import Download
from notions.learner.records import Answer, new_id, to_plain

_PAGE = 5000  # records in one of the server's replies
_BACKLOG = 20_000


class _ReadySchool(Client):
    """It holds what another phone holds, and confirms all that it is sent."""

    def __init__(self, holder: Profile) -> None:
        super().__init__(over_http("localhost", "", ""))
        records = [to_plain(record) for record in holder.store.records(COURSE)]
        self._pages = [json.dumps(records[first : first + _PAGE]) for first in range(0, len(records), _PAGE)]
        self._shelf = holder.shelf

    async def post(self, path: str, body: bytes) -> Any:
        verdicts = ",".join(['{"status":"stored","reason":null}'] * body.count(b'"kind"'))
        reply = json.loads(f'{{"verdicts":[{verdicts}],"records":{self._pages.pop(0) if self._pages else []}}}')
        return reply | {
            "more": bool(self._pages),
            "cursor": None,
            "restored": False,
            "courses": [],
            "grade": 7,
            "time": 1,
        }

    async def part(self, course: str, digest: str, start: int, write: Callable[[bytes], object]) -> None:
        write(self._shelf.read(digest)[start:])


def cpu_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def syncing(old: Profile, new: Profile) -> Iterator[Figure]:
    school, offer = _ReadySchool(old), OfferedCourse(COURSE, "", old.installed[COURSE], 0)
    yield Figure("a new phone takes in the history: CPU seconds", cpu_seconds(lambda: finish(send(new.store, school))))
    allow(new, Download(COURSE, offer.release, 10**9))
    for name in ("saves, checks and switches to the release", "finds at a later sync that it lacks nothing"):
        yield Figure(f"it {name}: CPU seconds", cpu_seconds(lambda: finish(bring(new, school, offer, bool))))
    answer = next(record for record in new.store.records(COURSE, 0, 10) if isinstance(record, Answer))
    new.store.add(replace(answer, id=new_id()) for _ in range(_BACKLOG))
    seconds = cpu_seconds(lambda: finish(send(new.store, school)))
    yield Figure("it sends a backlog: answers a CPU second", (_BACKLOG - new.store.unsent_answers()) / seconds)
