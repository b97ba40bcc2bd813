"""Reading a long log."""

import pytest

from mobile_app.device.store import Store
from notions.learner.records import Answer, Regrade, SittingEnd

QUIZZES = 400


def quiz(number, course="sums", **fields):
    shared = {"course": course, "time": 1000.0 + number, "sitting": f"s{number}"} | fields
    asked = {"question": "q", "version": "1.1", "release": "r", "response": ("a",), "correct": True}
    answers = [Answer(id=f"{course}-{number}-{n}", position=n, **asked, **shared) for n in range(5)]
    return [*answers, SittingEnd(id=f"{course}-{number}", right=5, asked=5, **shared)]


@pytest.fixture(scope="module")
def log():
    """The latest arrived first, and a test came long ago."""
    quizzes = [quiz(number) for number in range(QUIZZES, 0, -1)]
    regrade = Regrade(
        id="r", course="sums", time=1.0, sitting="s1", question="q", version="2.1", answer="a", correct=False, turn=1
    )
    return [*(record for each in quizzes for record in each), *quiz(0, assignment="t"), regrade]


@pytest.fixture(scope="module")
def store(tmp_path_factory, log):
    store = Store(tmp_path_factory.mktemp("store") / "student.sqlite3")
    store.add([*log, *quiz(QUIZZES + 1, "shapes")])
    store.confirm(list(range(1, len(log) + 7)))
    yield store
    store.close()


def test_every_record_of_the_course_comes_back_once_and_in_order(store, log):
    assert store.records("sums") == log
    assert store.records("sums", 7, 2100) == log[7:2100]


def test_the_latest_sittings_go_by_time_and_come_with_every_regrade(store, log):
    latest = store.past_sittings("sums")[:2]
    assert set(store.records_of_sittings("sums", latest)) == {*quiz(QUIZZES), *quiz(QUIZZES - 1), log[-1]}


def test_tasks_see_every_test_and_the_ends_since_a_time(store):
    sent, unsent = store.records_of_tasks("sums", 1000.0 + QUIZZES)
    assert (sent, unsent) == ([*quiz(0, assignment="t"), quiz(QUIZZES)[-1]], [])


@pytest.mark.parametrize(
    "read",
    [
        lambda store: store.records("sums", 6 * QUIZZES),
        lambda store: store.records_of_sittings("sums", ["s1", "s2"]),
        lambda store: store.records_of_tasks("sums", 1000.0 + QUIZZES),
        lambda store: store.unsent_answers(),
    ],
)
def test_what_a_screen_reads_takes_sqlite_fewer_steps_than_there_are_records(store, log, read):
    steps = []
    store._db.set_progress_handler(lambda: steps.append(1), 1)
    read(store)
    assert len(steps) < len(log)
