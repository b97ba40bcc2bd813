"""Backups in the age format. The server holds only public keys, so it cannot read what it has written."""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import pyrage  # type: ignore[import-untyped]
from pyrage import x25519

from notions.errors import Refused
from server.infra.home import home
from server.infra.private_files import new_private_file

_SETTING = "CINQ_BACKUP_KEY"
_BEGINNING = b"age-encryption.org/"


def is_on() -> bool:
    return bool(_public_keys())


def recipients() -> list[x25519.Recipient]:
    try:
        return [x25519.Recipient.from_str(key) for key in _public_keys()]
    except pyrage.RecipientError:  # the value is not repeated, in case it is the secret half
        raise Refused(f"{_SETTING} must be public keys, which begin with age1. `cinq backup-key` makes one.") from None


def new_identity(path: Path) -> str:
    """Writes the secret half as age-keygen does, and returns the public half."""
    identity = x25519.Identity.generate()
    with new_private_file(path) as file:
        file.write(f"# public key: {identity.to_public()}\n{identity}\n".encode())
    return str(identity.to_public())


def encrypt(chunks: Iterator[bytes], target: IO[bytes], to: list[x25519.Recipient]) -> None:
    source = _Reader(chunks)
    try:
        pyrage.encrypt_io(source, target, to)
    except pyrage.EncryptError as error:
        raise Refused(f"The backup could not be written: {error}.") from error
    finally:
        if source.failure:
            raise source.failure


def is_encrypted(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_BEGINNING)) == _BEGINNING


@contextmanager
def readable(path: Path, identity: Path | None) -> Iterator[IO[bytes]]:
    """The backup itself, or a decrypted copy that has no name and goes with the process."""
    with path.open("rb") as file:
        if not is_encrypted(path):
            yield file
            return
        if not identity:
            raise Refused(f"{path} is encrypted. Give the file that holds its secret key, with --identity.")
        keys = _secret_keys(identity)
        with tempfile.TemporaryFile(dir=home()) as copy:
            try:
                pyrage.decrypt_io(file, copy, keys)
            except (pyrage.DecryptError, OSError) as error:
                words = f"{path} is damaged, or {identity} is not its key ({error}). Nothing was changed."
                raise Refused(words) from error
            yield copy


def _secret_keys(identity: Path) -> list[x25519.Identity]:
    lines = identity.read_text(errors="replace").split()
    with suppress(pyrage.IdentityError):
        if keys := [x25519.Identity.from_str(line) for line in lines if line.startswith("AGE-SECRET-KEY-")]:
            return keys
    raise Refused(f"{identity} holds no secret key, which is a line that begins with AGE-SECRET-KEY-.")


def _public_keys() -> list[str]:
    return os.environ.get(_SETTING, "").replace(",", " ").split()


class _Reader(io.BufferedIOBase):
    """Chunks as a file. It keeps what they raise, of which pyrage would pass on only the words."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._chunk = filter(None, chunks), io.BytesIO()
        self.failure: BaseException | None = None

    def read(self, size: int | None = -1) -> bytes:
        if data := self._chunk.read(size):
            return data
        try:
            self._chunk = io.BytesIO(next(self._chunks, b""))
        except BaseException as error:
            self.failure = error
        return self._chunk.read(size)
