"""Writing a file that holds students' data."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from notions.disk import flush_names
from notions.errors import Refused

UNFINISHED = ".cinq-unfinished-"


@contextmanager
def new_private_file(path: Path) -> Iterator[IO[bytes]]:
    """It appears whole or not at all, and only its owner can read it. Until then it has a folder to itself."""
    if path.exists():
        raise Refused(f"{path} exists already. Choose another name.")
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    with tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=path.parent) as folder:
        (draft := Path(folder, "draft")).touch(mode=0o600)
        with draft.open("wb") as file:
            yield file
            flush(file)
        draft.replace(path)
    flush_names(path.parent)


def flush(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
