"""The worker, as a real process."""

import signal
import time

from notions.learner.records import LessonRead
from server.run.cli import main
from server.run.startup import open_database
from tests.forking import Forked, completed
from tests.waiting import until


class StoppedInItsFinaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)


def work_with_an_unlucky_stop():
    open_database()
    from server.infra.jobs import queue

    looks = []

    def run_next(name):
        if name != "default":
            return False
        assert not looks, "The worker went on."
        looks.append(bool(StoppedInItsFinaliser()))
        return True

    queue.run_next = run_next
    main(["worker"])


def test_a_worker_stops_even_if_it_is_asked_to_inside_a_finaliser(school):
    done = completed(school.environment, work_with_an_unlucky_stop)
    assert (done.returncode, "Exception ignored" in done.stderr) == (0, True), done.stderr


def work_with_stalled(*queues):
    open_database()
    from server.infra.jobs import queue

    run_next = queue.run_next
    queue.run_next = lambda name: time.sleep(600) if name in queues else run_next(name)
    main(["worker"])


def test_a_slow_lms_and_a_long_training_delay_no_refit(school):
    with Forked(school.environment, work_with_stalled, "lms", "outgoing", "training"):
        school.cinq("refit", "sums", "--background")
        until(lambda: ("refit sums", "done") in [(job["name"], job["state"]) for job in school.cinq("jobs")])


def test_a_long_refit_and_a_long_training_delay_no_report(school):
    school.do(read_a_lesson)
    with Forked(school.environment, work_with_stalled, "default", "training"):
        until(lambda: school.query("SELECT 1 FROM reports_reportcard"))


def read_a_lesson():
    from server.accounts.people import find_user
    from server.traces import log

    read = LessonRead(id="a" * 32, course="sums", time=time.time(), chapter="adding", lesson=1)
    log.append(find_user("ada").pk, [log.entry(read)], 7, time.time())
