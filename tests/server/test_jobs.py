"""Refits and nightly work as jobs, on simulated answers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from server.fitting import refitting
from server.infra.jobs.models import Job, night_of
from server.infra.locks import lock
from server.insights.reports.models import ReportCard
from server.releases.models import live_release
from server.run.worker import loop, schedule
from tests import builders

NOON = datetime(2030, 3, 4, 12, tzinfo=UTC)


def chore():
    pass


def broken_chore():
    raise OSError("The disk is full.")


@pytest.fixture(autouse=True)
def chores(monkeypatch, settings):
    """Call it to name this module's functions as the nightly work, of which there is otherwise none."""
    settings.TIME_ZONE = "UTC"

    def choose(*names):
        monkeypatch.setattr(schedule, "NIGHTLY", {name: globals()[name] for name in names})

    choose()
    return choose


@pytest.fixture
def work_at(monkeypatch, cinq):
    """Call it to do what a worker would at some time after `NOON`. It gives the states of the new jobs."""

    def work(**later):
        now, before = NOON + timedelta(**later), Job.objects.count()
        monkeypatch.setattr(timezone, "now", lambda: now)
        loop.run_until_idle()
        loop.run_until_idle()  # a second worker
        return [job["state"] for job in reversed(cinq("jobs"))][before:]

    return work


@pytest.fixture
def answered(cinq, sums, tmp_path):
    cinq("import-answers", builders.write_answers(tmp_path / "simulated.csv", 60), "--course", "sums")


@contextmanager
def held_elsewhere(name):
    """By another thread, and so on another connection. Gives a way to let go early."""
    with ThreadPoolExecutor(1) as elsewhere:
        holding = ExitStack()
        holding.callback(connections.close_all)
        elsewhere.submit(holding.enter_context, lock(name)).result()
        try:
            yield lambda: elsewhere.submit(holding.close).result()
        finally:
            elsewhere.submit(holding.close).result()


def test_a_background_refit_waits_for_a_worker_shows_its_steps_and_is_not_published(cinq, sums, answered, work_at):
    assert cinq("refit", "sums", "--background")["state"] == "waiting"
    assert ("cinq worker" in cinq.run("jobs").stdout, sums.fits.count()) == (True, 0)
    work_at()
    (job,) = cinq("jobs")
    assert (job["name"], job["state"], job["step"]) == ("refit sums", "done", "Working out what would change")
    assert (sums.fits.count(), live_release(sums).number) == (1, 1)


def test_a_course_has_one_refit_at_a_time_and_other_courses_go_on(cinq, sums, folder, work_at):
    cinq("import", folder, "--course", "other")
    for course in ("sums", "other"):
        cinq("refit", course, "--background")
    with held_elsewhere("refit-sums"):
        work_at()
        assert {job["name"]: job["state"] for job in cinq("jobs")} == {"refit sums": "waiting", "refit other": "done"}
    work_at()
    assert {job["state"] for job in cinq("jobs")} == {"done"}


def test_the_command_waits_for_a_refit_that_is_running(cinq, sums, monkeypatch):
    with held_elsewhere("refit-sums") as let_go:
        monkeypatch.setattr("server.infra.locks.time.sleep", lambda _: let_go())
        done = cinq.run("refit", "sums")
    assert done.stderr.splitlines() == ["Waiting for another refit of sums to end…", "Reading the answers…"]


def test_a_running_job_is_given_up_only_once_its_process_is_gone(cinq, sums):
    cinq("refit", "sums", "--background")
    Job.objects.get().task.claim("worker")
    with held_elsewhere("refit-sums"):
        assert cinq("jobs")[0]["state"] == "running"
    assert cinq("jobs")[0]["outcome"] == "Its process was stopped before it finished."


def test_a_refit_that_fails_in_the_command_is_listed_with_its_step_and_cause(cinq, sums, monkeypatch):
    monkeypatch.setattr(refitting, "load_evidence", lambda *_: broken_chore())
    assert "The disk is full." in cinq.refusal("refit", "sums")
    assert cinq.run("jobs").stdout.endswith("failed   Reading the answers: The disk is full.\n")


def test_a_scheduled_refit_pushes_only_better_models_and_never_the_draft(cinq, sums, answered, edit, folder, work_at):
    content = live_release(sums).open().manifest.contents
    edit("questions/adding.toml", "Question adding-0?", "Reworded?")
    cinq("import", folder, "--course", "sums")
    cinq("schedule", "sums", "--every", 1)
    assert work_at() == work_at(days=1) == ["done"]
    outcomes = [job["outcome"] for job in cinq("jobs")]
    assert outcomes == ["No better than the live models.", "Better than the live models. Published as release 2."]
    live = live_release(sums)
    assert (live.number, live.fit, live.open().manifest.contents) == (2, sums.fits.get(), content)


def test_a_scheduled_refit_does_not_publish_a_course_that_never_was(cinq, folder, tmp_path, work_at):
    cinq("import", folder, "--course", "sums")
    cinq("import-answers", builders.write_answers(tmp_path / "simulated.csv", 60), "--course", "sums")
    cinq("schedule", "sums", "--every", 1)
    assert (work_at(), cinq("jobs")[0]["outcome"]) == (["done"], "Better than the live models. Waits to be published.")


def test_a_weekly_schedule_runs_once_in_seven_nights_until_it_is_turned_off(cinq, sums, work_at):
    assert cinq("schedule", "sums", "--every", 7) == cinq("schedule", "sums") == {"course": "sums", "every": 7}
    assert [day for day in range(15) if work_at(days=day)] == [0, 7, 14]
    assert (cinq("schedule", "sums", "--off")["every"], work_at(days=30)) == (None, [])


def test_nightly_work_runs_once_a_night_and_once_to_catch_up(chores, work_at):
    chores("chore")
    assert (work_at(), work_at(hours=13.9), work_at(hours=14.1), work_at(hours=20)) == (["done"], [], ["done"], [])
    assert (work_at(days=9), work_at(days=9, hours=1)) == (["done"], [])


def test_a_worker_leaves_the_schedule_to_one_that_is_already_reading_it(chores, work_at):
    chores("chore")
    with held_elsewhere("queue_due"):
        assert work_at() == []


def test_a_clock_that_was_ahead_does_not_stop_nightly_work(chores, work_at):
    chores("chore")
    assert work_at(days=50) == work_at() == ["done"]


def test_failed_nightly_work_stops_no_other_and_gets_three_tries_half_an_hour_apart(chores, work_at, cinq):
    chores("broken_chore", "chore")
    assert work_at() == ["failed", "done"]
    assert [work_at(minutes=minutes) for minutes in (29, 31, 62, 93)] == [[], ["failed"], ["failed"], []]
    assert (cinq("jobs")[0]["outcome"], work_at(days=1)) == ("The disk is full.", ["failed", "done"])


def test_old_jobs_are_forgotten(chores, work_at):
    chores("chore")
    work_at()
    work_at(days=101)
    assert Job.objects.count() == 1


def test_the_night_is_the_schools_own(settings):
    settings.TIME_ZONE = "Pacific/Auckland"  # 13 hours ahead in March
    assert [night_of(NOON + timedelta(hours=hours)) for hours in (0.9, 1.1)] == [
        date(2030, 3, 4),
        date(2030, 3, 5),
    ]


def test_an_idle_worker_writes_nothing_and_lists_no_jobs(cinq, sums, phone, answer):
    phone.sync(answer())
    loop.run_until_idle()
    with CaptureQueriesContext(connection) as queries:
        loop.run_until_idle()
    assert ({query["sql"].split()[0] for query in queries}, ReportCard.objects.count()) == ({"SELECT"}, 1)
    assert cinq("jobs") == []
