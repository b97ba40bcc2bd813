"""Whatever short cut the phone takes, its learner equals a replay of every record from the start."""

import sqlite3
import threading
from dataclasses import replace

import numpy as np
import pytest

from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import fit_stack
from irt.tracer import DAY, Tracer
from mobile_app.device.replay import Replayer
from mobile_app.device.store import Store
from notions.course.outline import Outline
from notions.learner.records import Answer, to_plain
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent
from tests import builders

NOW = 1.8e9


@pytest.fixture(scope="module")
def release():
    outline, rng = Outline.of(builders.course()), np.random.default_rng(0)
    rows = np.arange(2400)
    answers = Answers(rows // 60, rows % 60, rng.random(2400) < 0.6, 1e9 + rows * 900.0, rows * 0 + 7)
    return builders.release(fitted=fit_stack(outline.bank, answers, outline.parameters(), None, 0, lambda _: None))


@pytest.fixture
def records(release):
    student = SimulatedStudent("simulated", 7, release.outline)
    return list(student.study(Learner.new(release, 7), [NOW + day * DAY for day in range(16)]))


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "student.sqlite3")


@pytest.fixture
def replayed_answers(monkeypatch):
    seen, observe = [], Tracer.observe
    monkeypatch.setattr(Tracer, "observe", lambda *arguments: seen.append(1) or observe(*arguments))
    return seen


def assert_is_replay(learner, store, release, grade=7):
    expected, everything = Learner.new(release, grade).after(store.records("sums")), np.arange(60)
    np.testing.assert_array_equal(learner.chances(everything, 2e9), expected.chances(everything, 2e9))
    for name in ("tries", "memories", "days", "past", "latest"):
        assert getattr(learner, name) == getattr(expected, name)


def saved(store, release):
    replayer = Replayer(store, "sums")
    replayer.learner(release, 7)
    replayer.save()
    return replayer


def test_a_restart_replays_only_what_came_after_the_snapshot(store, release, records, replayed_answers):
    store.add(records[:-7])
    saved(store, release)
    store.add(records[-7:])
    replayed_answers.clear()

    learner = Replayer(store, "sums").learner(release, 7)

    assert len(replayed_answers) == 5
    assert_is_replay(learner, store, release)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    "change", ["older records arrive", "a verdict changes", "a record is refused", "grade", "release"]
)
def test_the_snapshot_is_set_aside_when_the_past_changes(store, release, records, change, restart):
    store.add(records[7:])
    replayer, grade = saved(store, release), 8 if change == "grade" else 7
    answer = next(record for record in records[7:] if isinstance(record, Answer))
    if change == "older records arrive":
        store.adopt([to_plain(record) for record in records[:7]])
    elif change == "a verdict changes":
        store.adopt([to_plain(replace(answer, correct=not answer.correct))])
    elif change == "a record is refused":
        store.refuse({records[7:].index(answer) + 1: "unreadable"})
    elif change == "release":
        release = builders.release()

    assert_is_replay((Replayer(store, "sums") if restart else replayer).learner(release, grade), store, release, grade)


def test_a_damaged_snapshot_costs_only_a_replay(store, release, records, tmp_path):
    store.add(records)
    saved(store, release)
    with sqlite3.connect(tmp_path / "student.sqlite3") as database:
        assert database.execute("UPDATE snapshots SET data = substr(data, 1, 900)").rowcount == 1
    assert_is_replay(Replayer(store, "sums").learner(release, 7), store, release)


def test_a_screen_does_not_wait_for_another_threads_replay(store, release, records, monkeypatch):
    store.add(records)
    replayer, replaying, go_on = Replayer(store, "sums"), threading.Event(), threading.Event()
    old, after = replayer.learner(release, 7), Learner.after
    monkeypatch.setattr(Learner, "after", lambda *arguments: (replaying.set(), go_on.wait(10), after(*arguments))[-1])
    thread = threading.Thread(target=replayer.learner, args=[release, 8])
    thread.start()
    replaying.wait(10)

    assert replayer.learner(release, 8) is old
    go_on.set()
    thread.join()
    assert replayer.learner(release, 8).grade == 8
