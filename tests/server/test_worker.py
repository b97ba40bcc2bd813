"""The worker, as a real process."""

import signal
import time

from django_tasks import task

from server.run.cli import main
from server.run.startup import open_database
from tests.forking import completed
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


@task(queue_name="lms")
def stall_lms():
    time.sleep(600)


@task(queue_name="training")
def stall_training():
    time.sleep(600)


def queue_stalls():
    from server.infra.jobs import queue

    for each in stall_lms, stall_training:
        queue.enqueue(each, name=each.name, lock=each.name)


def test_a_slow_lms_and_a_long_training_delay_no_refit(school):
    def states():
        rows = "SELECT name, status FROM jobs_job JOIN django_tasks_database_dbtaskresult t ON t.id = task_id"
        return dict(school.query(rows))

    school.do(queue_stalls)
    with school.start("worker"):
        until(lambda: states()["stall_lms"] == states()["stall_training"] == "RUNNING")
        school.cinq("refit", "sums", "--background")
        until(lambda: states()["refit sums"] == "SUCCESSFUL")
