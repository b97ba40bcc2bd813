"""The admin's pages on the server's health and on the use of the app."""

import csv
import io
import os
import time

import pytest

from irt.tracer import DAY
from notions.learner.records import new_id
from server.accounts.models import Origin, User
from server.infra.jobs import queue
from server.insights.usage.counting import count_use
from server.run.worker import schedule
from tests.builders import write_answers

USE = "/school/usage/"
MENDED = []


def fragile():
    if not MENDED:
        raise OSError("No space <left> on device")


def table(client, address, **query):
    text = client.get(address, query).content.decode("utf-8-sig")
    return {row[0]: row[1:] for row in list(csv.reader(io.StringIO(text)))[1:]}


def test_a_refused_record_is_shown_as_text_and_the_rest_of_its_sync_is_stored(admin, phone, answer):
    assert "None refused" in admin.get("/school/").text
    phone.sync({"kind": "<script>scribble"}, answer())
    assert "1 refused" in admin.get("/school/").text
    page = admin.get("/school/refused/").text
    assert ("&lt;script&gt;scribble" in page, "<script>scribble" in page, phone.user.records.count()) == (
        True,
        False,
        1,
    )
    ((student, _, body),) = table(admin, "/school/refused/", csv="records").values()
    assert (student, body) == ("ada", '{"kind": "<script>scribble"}')


def test_a_failed_job_shows_its_cause_until_it_has_worked_again(admin, monkeypatch):
    monkeypatch.setitem(schedule.NIGHTLY, "fragile", fragile)

    def run():
        queue.enqueue(schedule.run_nightly, "fragile", name="fragile", lock="nightly")
        queue.run_next()
        return admin.get("/school/").text

    assert all(words in run() for words in ("1 failing", "No space &lt;left&gt; on device"))
    monkeypatch.setattr(f"{__name__}.MENDED", [True])
    assert all(words in run() for words in ("None failing", "Has worked since"))


def test_the_last_backup_is_the_newest_and_an_old_one_is_called_so(admin, settings, tmp_path):
    settings.BACKUPS = tmp_path / "backups"
    assert "cinq backup" in admin.get("/school/").text
    settings.BACKUPS.mkdir()
    for name, days, verdict in ("nightly-old.zip", 3, "Too old"), ("cinq-new.zip", 1, "Recent"):
        (settings.BACKUPS / name).touch()
        os.utime(settings.BACKUPS / name, (time.time() - days * DAY,) * 2)
        page = admin.get("/school/").text
        assert all(words in page for words in (name, verdict, "same disk as the data", "not encrypted"))


@pytest.fixture
def quiz(answer):
    """Call it for the records of a quiz of one question, with the ranks that were tapped afterwards."""

    def build(ago, strategy, taps=(), course="sums"):
        shared = {"course": course, "time": time.time() - ago, "sitting": new_id()}
        rest = [
            {"kind": "sitting_end", "chapter": "adding", "right": 1, "asked": 1, "strategy": strategy},
            {"kind": "suggested", "chapters": ["a", "b", "c"]},
            *({"kind": "followed", "chapter": "a", "rank": rank} for rank in taps),
        ]
        return [answer(**shared), *(each | shared | {"id": new_id()} for each in rest if strategy)]

    return build


def test_use_is_counted_by_a_job_into_visits_quizzes_and_followed_recommendations(admin, cinq, phone, phone_of, quiz):
    cinq("add-class", "8B", "--grade", 8, "--course", "sums")
    cinq("add-user", "ben", "--class", "8B")
    one_visit = [*quiz(DAY + 1200, "revision", [1, 1, 0]), *quiz(DAY, "revision", course="art")]
    phone.sync(*one_visit, *quiz(DAY - 2400, None), *quiz(40 * DAY, "deepening", [3]))
    reading = {"kind": "lesson_read", "id": new_id(), "course": "sums", "chapter": "adding", "lesson": 1}
    phone_of("ben").sync(*quiz(10 * DAY, "deepening", [2]), reading | {"time": time.time() - 60})

    assert "Nothing has been counted yet" in admin.get(USE).text
    assert "No worker is running" in admin.post(USE, follow=True).text
    queue.run_next()
    totals = [int(count) for (count,) in table(admin, USE, csv="totals").values()]
    assert totals == [2, 4, 3, 4, 3, 4, 1, 2, 2, 1, 0]
    assert table(admin, USE, csv="strategy") == {"Revision": ["2", "1", "0.5"], "Deepening": ["1", "1", "1.0"]}
    assert table(admin, USE, csv="grade") == {"Grade 7": ["2", "1", "0.5"], "Grade 8": ["1", "1", "1.0"]}
    ranks = {name: row[:2] for name, row in table(admin, USE, csv="rank").items()}
    assert ranks == {"First": ["3", "1"], "Second": ["3", "1"], "Third": ["3", "0"], "The Essential": ["3", "1"]}
    assert table(admin, USE, csv="strategy", days=7, course="sums") == {"Revision": ["1", "1", "1.0"]}
    assert table(admin, USE, csv="totals", days=0)["Visits"] == ["5"]
    assert [int(n) for (n,) in table(admin, USE, csv="weeks").values()] == [3, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]


def test_simulated_students_and_imported_answers_never_count_as_real_use(admin, cinq, phone, phone_of, quiz, tmp_path):
    cinq("add-user", "robot", "--class", "7A")
    User.objects.filter(username="robot").update(origin=Origin.SIMULATED)
    phone_of("robot").sync(*quiz(DAY, "revision"), *quiz(2 * DAY, "revision"))
    cinq("import-answers", write_answers(tmp_path / "a.csv", 2), "--course", "sums")
    count_use(time.time())
    assert "These students are simulated" in admin.get(USE).text
    phone.sync(*quiz(DAY, "revision"))
    assert "More work has arrived since" in admin.get(USE).text
    count_use(time.time())
    visits = [table(admin, USE, csv="totals", who=who, days=0)["Visits"] for who in ("", "simulated", "imported")]
    assert visits == [["1"], ["2"], ["0"]]
    assert "24 imported answers" in admin.get(USE, {"who": "imported", "days": 0}).text
