"""The parts of releases on this device, shared by everyone who uses it."""

import os
import re
import tempfile
from collections.abc import Container
from pathlib import Path

from notions.release import UnusableRelease, digest_of


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def has(self, digest: str) -> bool:
        return self._path(digest).exists()

    def read(self, digest: str) -> bytes:
        """A part that has decayed is thrown away, so that the next sync fetches it again."""
        data = self._path(digest).read_bytes()
        if digest_of(data) != digest:
            self._path(digest).unlink()
        return data

    def put(self, digest: str, data: bytes) -> None:
        """A part is here whole or not at all."""
        if digest_of(data) != digest:
            raise UnusableRelease("The download was damaged on the way.")
        with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
            draft.write(data)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(self._path(digest))

    def keep_only(self, digests: Container[str]) -> None:
        for path in self._folder.iterdir():
            if path.name not in digests:
                path.unlink(missing_ok=True)

    def _path(self, digest: str) -> Path:
        if not re.fullmatch("[0-9a-f]{64}", digest):
            raise UnusableRelease("The course is damaged: a part has no proper name.")
        return self._folder / digest
