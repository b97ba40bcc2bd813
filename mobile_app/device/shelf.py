"""The parts of releases on this device, shared by everyone who uses it."""

import hashlib
import os
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from notions.disk import flush_names
from notions.errors import Refused
from notions.language import _


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def has(self, digest: str) -> bool:
        return self._path(digest).exists()

    def read(self, digest: str) -> bytes:
        """A part that has decayed is thrown away, so that the next sync fetches it again."""
        data = self._path(digest).read_bytes()
        if not _matches(data, digest):
            self._path(digest).unlink(missing_ok=True)
        return data

    def begun(self, digest: str) -> int:
        """Bytes that a cut download has left."""
        with suppress(FileNotFoundError):
            return self._partial(digest).stat().st_size
        return 0

    def put(self, digest: str, data: bytes) -> None:
        with self.receiving(digest) as file:
            file.write(data[file.tell() :])

    @contextmanager
    def receiving(self, digest: str) -> Iterator[BinaryIO]:
        """A part is here whole or not at all. If the block stops short, the next one goes on from the last byte."""
        partial = self._partial(digest)
        try:
            with partial.open("ab") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError:  # the last of a full disk is for answers
            partial.unlink(missing_ok=True)
            raise
        if not _matches(partial.read_bytes(), digest):
            partial.unlink()
            raise _unusable(_("The download was damaged on the way."))
        partial.replace(self._path(digest))

    def flush(self) -> None:
        """Once before a release is switched to, since a course may be thousands of parts."""
        flush_names(self._folder)

    def keep_only(self, digests: Container[str]) -> None:
        for path in self._folder.iterdir():
            if path.stem not in digests:
                path.unlink(missing_ok=True)

    def _partial(self, digest: str) -> Path:
        return self._path(digest).with_suffix(".partial")

    def _path(self, digest: str) -> Path:
        if not re.fullmatch("[0-9a-f]{64}", digest):
            raise _unusable(_("The course is damaged: a part has no proper name."))
        return self._folder / digest


def _matches(data: bytes, digest: str) -> bool:
    return hashlib.sha256(data).hexdigest() == digest


def _unusable(message: str) -> Refused:
    """The release format brings the engine with it, which the first screen must not wait for."""
    from notions.course.release import UnusableRelease

    return UnusableRelease(message)
