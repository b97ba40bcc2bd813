"""A course's files, each named by its SHA-256."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage

from notions.course.release import Part, digest_of
from notions.disk import flush_names
from server.infra.private_files import flush


class Parts:
    def __init__(self, course: str) -> None:
        self._course = course

    def name(self, digest: str) -> str:
        """Of a part that the API gives to any student of the course who knows its digest."""
        return f"{self._course}/{digest}"

    def _sealed_name(self, digest: str) -> str:
        return f"{self._course}/sealed/{digest}"

    def save(self, data: bytes, *, sealed: bool = False) -> Part:
        """When this returns the part is whole and on disk, so a release may name it."""
        part = Part(digest_of(data), len(data))
        name = self._sealed_name(part.digest) if sealed else self.name(part.digest)
        if default_storage.exists(name) and default_storage.size(name) == part.size:
            return part
        if isinstance(default_storage, FileSystemStorage):  # which writes in place, and does not flush
            _write_whole(Path(default_storage.path(name)), data)
        else:
            default_storage.save(name, ContentFile(data))
        return part

    def save_each(self, files: Mapping[str, bytes]) -> dict[str, str]:
        """Returns their digests, by name."""
        return {name: self.save(data).digest for name, data in files.items()}

    def read_each(self, digests: Mapping[str, str]) -> dict[str, bytes]:
        return {name: self.read(digest) for name, digest in digests.items()}

    def read(self, digest: str) -> bytes:
        """Sealed parts too, so never give a student what it returns for a digest of their choosing."""
        name = self.name(digest)
        with default_storage.open(name if default_storage.exists(name) else self._sealed_name(digest)) as file:
            data: bytes = file.read()
        return data


def _write_whole(path: Path, data: bytes) -> None:
    if not path.parent.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        flush_names(path.parent.parent)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        with (draft := Path(folder, "part")).open("wb") as file:
            file.write(data)
            flush(file)
        draft.replace(path)
    flush_names(path.parent)
