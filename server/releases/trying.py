"""The process that tries one model of a ranking. Its arguments are the entrant's key and the worker's process id."""

import os
import sys

from server.launching import end_with
from server.startup import open_database

_NICENESS = 9  # on top of the worker's own: refits come first

if __name__ == "__main__":
    entrant, worker = map(int, sys.argv[1:])
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    end_with(worker)
    open_database()
    from server.releases.judging import judge

    judge(entrant)
