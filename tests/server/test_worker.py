"""The worker, as a real process."""

import signal

from server.run.cli import main
from server.run.startup import open_database
from tests.forking import completed


class StoppedInItsFinaliser:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)


def work_with_an_unlucky_stop():
    open_database()
    from server.infra.jobs import queue

    looks = []

    def run_next():
        assert not looks, "The worker went on."
        looks.append(bool(StoppedInItsFinaliser()))
        return True

    queue.run_next = run_next
    main(["worker"])


def test_a_worker_stops_even_if_it_is_asked_to_inside_a_finaliser(school):
    done = completed(school.environment, work_with_an_unlucky_stop)
    assert (done.returncode, "Exception ignored" in done.stderr) == (0, True), done.stderr
