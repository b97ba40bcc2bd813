"""Reads someone's file in a process of its own, for a library that cannot be stopped, or that may abort."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from notions.errors import Refused
from notions.formats.faults import BadFile

_MOST_MEMORY = 2 << 30


def read_in_child(module: str, path: Path, data: bytes, seconds: int, if_stopped: str) -> Any:
    """What the function that `module` gives to `answer` makes of the data."""
    command, root = [sys.executable, "-m", module], Path(__file__).parents[2]
    try:
        done = subprocess.run(command, input=data, capture_output=True, check=True, timeout=seconds, cwd=root)
    except subprocess.SubprocessError as error:
        raise BadFile(f"{path}: {if_stopped}") from error
    if isinstance(outcome := pickle.loads(done.stdout), str):
        raise BadFile(f"{path}: {outcome}")
    return outcome


def answer(read: Callable[[bytes], object]) -> None:
    """The whole program of such a process."""
    limit_memory()
    try:
        outcome = read(sys.stdin.buffer.read())
    except Refused as refusal:
        outcome = str(refusal)
    pickle.dump(outcome, sys.stdout.buffer)


def limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
