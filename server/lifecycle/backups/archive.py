"""The backup file: a ZIP whose `backup.json` lists every other member with its SHA-256."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Generator, Iterable
from pathlib import Path, PurePosixPath
from typing import IO, Any

from pydantic import BaseModel

from notions.errors import Refused
from server.infra.private_files import flush
from server.lifecycle.backups import encryption

FORMAT = 1
DATABASE = "database"
FILES = "files"
HOME_FILES = ("secret-key", "certificate.pem", "last-served.json")
_INDEX = "backup.json"
_CHUNK = 2**20


class Index(BaseModel):
    format: int = FORMAT
    made: str
    database: str  # Django's name for its kind
    migrations: list[tuple[str, str]]
    members: dict[str, str] = {}


class _Outflow(io.RawIOBase):
    """Holds what is written until it is taken."""

    def __init__(self) -> None:
        self._held = bytearray()

    def write(self, data: Any) -> int:
        self._held += data
        return memoryview(data).nbytes

    def take(self) -> bytes:
        taken, self._held = bytes(self._held), bytearray()
        return taken


def packed(index: Index, members: Iterable[tuple[str, IO[bytes]]]) -> Generator[bytes, None, None]:
    """The file, piece by piece, so that it can be encrypted as it is made."""
    outflow = _Outflow()
    with zipfile.ZipFile(outflow, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, source in members:
            digest = hashlib.sha256()
            with source, archive.open(name, "w", force_zip64=True) as member:
                while chunk := source.read(_CHUNK):
                    digest.update(chunk)
                    member.write(chunk)
                    yield outflow.take()
            index.members[name] = digest.hexdigest()
        archive.writestr(_INDEX, index.model_dump_json(indent=1))
    yield outflow.take()


def unpack(path: Path, folder: Path, identity: Path | None = None) -> Index:
    """Raises `Refused` unless every member is there and whole."""
    with encryption.readable(path, identity) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                index = _index(path, archive.read(_INDEX))
                for name, digest in index.members.items():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(name) as member, (folder / name).open("wb") as copy:
                        if _copy(member, copy) != digest:
                            raise ValueError(f"{name} has changed")
                        flush(copy)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise Refused(f"{path} is damaged, or is not a Cinq backup ({cause}). Nothing was changed.") from error
    return index


def _index(path: Path, text: bytes) -> Index:
    plain = json.loads(text)
    if plain["format"] > FORMAT:
        raise too_new(path)
    index = Index.model_validate(plain)
    if DATABASE not in index.members:
        raise ValueError("it has no database")
    for name in index.members:
        parts = PurePosixPath(name).parts
        is_file = parts[:1] == (FILES,) and ".." not in parts and "\\" not in name
        if not (is_file or name in (DATABASE, *HOME_FILES)):
            raise ValueError(f"{name!r} does not belong in one")
    return index


def too_new(path: Path) -> Refused:
    return Refused(f"{path} was made by a newer version of Cinq. Upgrade first. Nothing was changed.")


def _copy(source: IO[bytes], target: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(_CHUNK):
        digest.update(chunk)
        target.write(chunk)
    return digest.hexdigest()
