"""A zip file from outside, read in memory and within limits. Nothing is ever unpacked to disk."""

import posixpath
import zlib
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from notions.formats.faults import BadFile
from notions.formats.files import MB

LARGEST_ZIP = 200 * MB
LARGEST_UNPACKED = 400 * MB
MOST_FILES = 60_000
ZIP_START = b"PK\x03\x04"
EMPTY_ZIP_START = b"PK\x05\x06"

_DAMAGE = (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OSError, OverflowError)


class Archive:
    def __init__(self, data: bytes, name: str | Path) -> None:
        self._name = name
        if data.count(b"PK\x01\x02") > MOST_FILES:  # the signature of a directory entry
            raise BadFile(f"{name}: holds more than {MOST_FILES:,} files. Split it.")
        try:
            self._zip = ZipFile(BytesIO(data))
        except _DAMAGE as error:
            raise BadFile(f"{name}: is damaged or cut short. Save or download it again.") from error
        entries = [entry for entry in self._zip.infolist() if entry.filename and not entry.is_dir()]
        if sum(entry.file_size for entry in entries) > LARGEST_UNPACKED:
            raise BadFile(f"{name}: is over the limit of {LARGEST_UNPACKED // MB} MB once unpacked. Split it.")
        if any(entry.flag_bits & 1 for entry in entries):
            raise BadFile(f"{name}: is locked with a password. Save it without one.")
        # zipfile bounds the memory of these two methods only.
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for entry in entries):
            raise BadFile(f"{name}: uses an unusual kind of compression. Zip it again with the default settings.")
        named = ((posixpath.normpath(entry.filename.replace("\\", "/")).lstrip("/"), entry) for entry in entries)
        self._entries = {path: entry for path, entry in named if not posixpath.basename(path).startswith("._")}

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, limit: int) -> bytes:
        entry = self._entries[name]
        if entry.file_size > limit:
            raise BadFile(f"{self._name}: “{name}” is over the limit of {limit // MB:,} MB.")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size + 1)  # bounded, since an entry may understate its size
        except _DAMAGE as error:
            raise BadFile(f"{self._name}: “{name}” is damaged. Save or download the file again.") from error


def beside(member: str, address: str) -> str:
    """The member that a relative address in `member` names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(member), address)).lstrip("/")
