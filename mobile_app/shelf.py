"""The parts of releases on this device, shared by everyone who uses it."""

import hashlib
import os
import re
import uuid
from collections.abc import Container
from pathlib import Path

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

    def put(self, digest: str, data: bytes) -> None:
        """A part is here whole or not at all."""
        if not _matches(data, digest):
            raise _unusable(_("The download was damaged on the way."))
        draft = self._folder / f"draft-{uuid.uuid4().hex}"
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path(digest))
        finally:
            draft.unlink(missing_ok=True)

    def keep_only(self, digests: Container[str]) -> None:
        for path in self._folder.iterdir():
            if path.name not in digests:
                path.unlink(missing_ok=True)

    def _path(self, digest: str) -> Path:
        if not re.fullmatch("[0-9a-f]{64}", digest):
            raise _unusable(_("The course is damaged: a part has no proper name."))
        return self._folder / digest


def _matches(data: bytes, digest: str) -> bool:
    return hashlib.sha256(data).hexdigest() == digest


def _unusable(message: str) -> Refused:
    """The release format brings the engine with it, which the first screen must not wait for."""
    from notions.release import UnusableRelease

    return UnusableRelease(message)
