"""Once the faults stop: every answer is stored once, a student's phones agree, and none has gathered debris."""

import json
import time
from itertools import groupby

from notions.learner.mastery import mastery
from notions.learner.records import from_plain
from notions.learner.state import Learner
from tests.builders import CHAPTERS
from tests.faults.office import COURSE

_NOTIONS = sorted({notion for chapter in CHAPTERS for notion in chapter.notions})
_LARGEST_SETTINGS = 2000  # characters


def stored(conditions):
    from server.traces.models import Record

    return list(Record.objects.filter(**conditions).plain_with("student__username"))


def balance(school, phones, browsers, ledger, live):
    for browser in browsers:
        browser.send()
    for student, own in groupby(phones, lambda phone: phone.student):
        own = list(own)
        for phone in own * 2:  # once to send, and once to hear what the others sent
            if not phone.device:
                phone.open()
            phone.sync()
        log = {plain["id"]: plain for plain, _ in school.do(stored, {"student__username": student})}
        for phone in own:
            _check_agreement(phone, log, live)
            _check_no_debris(phone)
            phone.close()
        for browser in browsers:
            if browser.student == student:
                browser.check_agreement(log)
    assert not school.query("SELECT reason FROM traces_refusedrecord")
    return {"phones": len(phones), "answers": ledger.account(school.do(stored, {"kind": "answer"}))}


def _check_agreement(phone, log, live):
    """The mastery that it shows, from its caches, is what the server's log gives when replayed afresh."""
    name, now = phone.folder.name, time.time()
    held = {id: json.loads(body) for id, body in phone.query("SELECT id, body FROM records")}
    assert not held.keys() - log.keys(), f"{len(held.keys() - log.keys())} records of {name} never reached the server"
    assert not log.keys() - held.keys(), f"{name} lacks {len(log.keys() - held.keys())} of the server's records"
    assert held == log, f"{name} and the server hold different copies of a record"
    assert set(phone.statuses().values()) <= {"stored"}, f"{name} still has an outbox"
    assert phone.study.release.id == live, f"{name} is not on the live release"
    afresh = Learner.new(phone.study.release, 7).after(from_plain(log.values()))
    assert mastery(phone.study.learner, _NOTIONS, now) == mastery(afresh, _NOTIONS, now), f"{name} shows other mastery"


def _check_no_debris(phone):
    """After a restart it holds the live release, an open quiz's, and nothing else."""
    phone.close()
    phone.open()
    phone.sync()
    sitting = phone.study.resume()
    needed = phone.study.release.digests | (sitting.release.digests if sitting else set())
    parts = {path.name for path in (phone.folder / "parts").iterdir()}
    assert phone.study.release.digests <= parts <= needed, f"{phone.folder.name} holds {parts ^ needed}"
    assert len({path.name.partition(".")[0] for path in phone.folder.iterdir()}) == 3  # two databases, and the parts
    ((settings,),) = phone.query("SELECT sum(length(name) + length(value)) FROM settings")
    assert settings < _LARGEST_SETTINGS
    assert phone.query("SELECT course FROM snapshots") in ([], [(COURSE,)])
    assert phone.query("PRAGMA integrity_check") == [("ok",)]
