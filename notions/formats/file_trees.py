"""Many files from outside, as a folder, a zip or a tar. Each is read in memory and within the limits of a zip."""

import bz2
import gzip
import lzma
import posixpath
import tarfile
import zlib
from collections.abc import Callable
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

from notions.formats.archive import LARGEST_UNPACKED, LARGEST_ZIP, MOST_FILES, ZIP_START, Archive
from notions.formats.faults import BadFile
from notions.formats.files import MB, read_bytes

_OPENERS: dict[bytes, Callable[..., Any]] = {b"\xfd7zXZ": lzma.open, b"\x1f\x8b": gzip.open, b"BZh": bz2.open}
_TAR_MARK, _TAR_HEADER = slice(257, 262), 512


class Tree(Protocol):
    @property
    def names(self) -> list[str]: ...

    def read(self, name: str, limit: int) -> bytes: ...


def tree_at(path: Path) -> Tree | None:
    """None for any other file."""
    if path.is_dir():
        return _Folder(path)
    with path.open("rb") as file:
        if (head := file.read(_TAR_HEADER)).startswith(ZIP_START):
            return Archive(read_bytes(path, LARGEST_ZIP), path)
        opener = next((opener for start, opener in _OPENERS.items() if head.startswith(start)), None)
        if not opener and head[_TAR_MARK] != b"ustar":
            return None
        file.seek(0)
        try:
            unpacked = opener(file) if opener else file
            return _Tar(unpacked, path) if unpacked.read(_TAR_HEADER)[_TAR_MARK] == b"ustar" else None
        except (OSError, EOFError, lzma.LZMAError, zlib.error, tarfile.TarError, ValueError, RecursionError) as error:
            raise BadFile(f"{path}: is damaged or cut short. Save or download it again.") from error


class _Folder:
    """Links are left out, since one may lead anywhere."""

    def __init__(self, path: Path) -> None:
        self._path = path
        files = (each for each in path.rglob("*") if each.is_file() and not each.is_symlink())
        self.names = [each.relative_to(path).as_posix() for each in files]

    def read(self, name: str, limit: int) -> bytes:
        return read_bytes(self._path / name, limit)


class _Tar:
    def __init__(self, unpacked: Any, path: Path) -> None:
        unpacked.seek(0)
        self._path, self._data = path, BytesIO()
        while (some := unpacked.read(MB)) and self._data.write(some):
            if self._data.tell() > LARGEST_UNPACKED:
                raise BadFile(f"{path}: is over the limit of {LARGEST_UNPACKED // MB} MB once unpacked. Split it.")
        self._data.seek(0)
        with tarfile.open(fileobj=self._data, mode="r:") as tar:
            members = list(islice(tar, 2 * MOST_FILES + 1))  # folders count too
        if len(members) > 2 * MOST_FILES:
            raise BadFile(f"{path}: holds more than {MOST_FILES:,} files. Split it.")
        self._members = {
            posixpath.normpath(each.name): each for each in members if each.isreg() and not each.issparse()
        }
        self.names = list(self._members)

    def read(self, name: str, limit: int) -> bytes:
        if (member := self._members[name]).size > limit:
            raise BadFile(f"{self._path}: “{name}” is over the limit of {limit // MB:,} MB.")
        self._data.seek(member.offset_data)
        return self._data.read(member.size)
