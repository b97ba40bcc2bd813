"""Whether any worker is running, on any machine that shares the database."""

from contextlib import AbstractContextManager

from server.infra.locks import turn_if_free


def attendance() -> AbstractContextManager[bool]:
    """A turn that one of the running workers holds at all times. Gives whether that is this one."""
    return turn_if_free("worker")


def worker_is_running() -> bool:
    with attendance() as vacant:
        return not vacant
