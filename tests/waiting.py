"""Waiting for another process or thread."""

import time

_PATIENCE = 120  # seconds: a busy machine is no fault


def until(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return found
