"""The start of a training process."""

import os
import sys

from server.infra.launching import end_with
from server.run.startup import open_database

_NICENESS = 9  # on top of the worker's own: refits come first


def begin_apart() -> int:
    """In that process, whose arguments are the key of its work and the worker's process id. Returns the key."""
    key, worker = map(int, sys.argv[1:])
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    end_with(worker)
    open_database()
    return key
