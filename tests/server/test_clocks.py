"""Clocks that change between answering and syncing, and a server's that jumps."""

import json
import time

import pytest

from server.api import syncing
from server.infra import clock
from server.traces.models import Record
from server.traces.protocol import LastSync, SyncRequest

NOW, DAY = 1_800_000_000.0, 86_400


@pytest.mark.parametrize("error", [-3 * DAY, 3 * DAY, -400 * DAY])
def test_work_keeps_its_date_when_a_wrong_clock_is_put_right_before_the_sync(phone, answer, error):
    last = LastSync(time=NOW - DAY, clock=NOW - DAY + error)
    records = [answer(time=NOW - 7200 + error), answer(time=NOW - 60)]
    syncing.sync(phone.user.pk, SyncRequest(clock=NOW, last_sync=last, records=records), NOW)
    assert list(Record.objects.order_by("number").values_list("time", flat=True)) == [NOW - 7200, NOW - 60]


def test_a_server_whose_clock_jumps_ahead_expires_nothing_and_misdates_nothing(cinq, phone, answer, monkeypatch):
    now = time.time()
    clock.trust(now)
    phone.sync(answer(time=now - 60))
    monkeypatch.setattr(time, "time", lambda: now + 3650 * DAY)
    reply = json.loads(syncing.sync(phone.user.pk, SyncRequest(clock=now, records=[answer(time=now - 9)]), time.time()))
    assert [cinq("expire")["records"] for _ in range(2)] == [0, 0]
    assert reply["verdicts"][0]["status"] == "stored"
    assert list(Record.objects.order_by("number").values_list("time", flat=True)) == [now - 60, now - 9]
