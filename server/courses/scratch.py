"""Files that wait between one page and the next: one person's, for one course, and for a day at most.

The next page, or the job that reads them, may be on another machine.
"""

import re
import secrets
import time
from io import BytesIO
from typing import IO, Self, TypeVar

from django.core.files import File

from notions.plain import converter, to_json
from server.accounts.models import User
from server.courses.models import Course
from server.infra.storage.shared_home import shared_storage

Value = TypeVar("Value")

OF_ANSWERS = "answers"  # an empty file that marks a folder as holding students' answers

_LIFE = 86_400  # seconds
_MOST_FOR_A_PERSON = 10
_FOLDER = "uploads"


class Scratch:
    """One scratch folder."""

    def __init__(self, course: Course, user: User, token: str) -> None:
        self.course, self.user, self.token = course, user, token
        self._storage, self._folder = shared_storage(), f"{_FOLDER}/{user.pk}-{course.pk}-{token}"

    @classmethod
    def new(cls, course: Course, user: User) -> Self:
        sweep()
        for old in _newest_first(f"{user.pk}-")[_MOST_FOR_A_PERSON - 1 :]:
            shared_storage().delete_folder(old)
        scratch = cls(course, user, secrets.token_hex(8))
        scratch._storage.touch_folder(scratch._folder)
        return scratch

    @classmethod
    def find(cls, course: Course, user: User, token: str, holding: str) -> Self | None:
        scratch = cls(course, user, token)
        return scratch if re.fullmatch("[0-9a-f]{16}", token) and scratch.holds(holding) else None

    def holds(self, name: str) -> bool:
        return self._storage.exists(f"{self._folder}/{name}")

    def open(self, name: str) -> "File[bytes]":
        return self._storage.open(f"{self._folder}/{name}")

    def save(self, name: str, file: IO[bytes]) -> None:
        """Raises FileNotFoundError once the folder is discarded, since a part of it must not come back."""
        if not self._storage.has_folder(self._folder):
            raise FileNotFoundError(self._folder)
        self._storage.save(f"{self._folder}/{name}", File(file))

    def read_bytes(self, name: str) -> bytes:
        with self.open(name) as file:
            data: bytes = file.read()
        return data

    def write_bytes(self, name: str, data: bytes) -> None:
        self.save(name, BytesIO(data))

    def read(self, name: str, kind: type[Value]) -> Value:
        return converter.loads(self.read_bytes(name), kind)

    def write(self, name: str, value: object) -> None:
        self.write_bytes(name, to_json(value).encode())

    def renew(self) -> None:
        """Makes it the newest of its owner's folders, since the oldest is deleted to make room."""
        if self._storage.has_folder(self._folder):
            self._storage.touch_folder(self._folder)

    def discard(self) -> None:
        self._storage.delete_folder(self._folder)


def discard_all_of(course: Course, user: User) -> None:
    for folder in _newest_first(f"{user.pk}-{course.pk}-"):
        shared_storage().delete_folder(folder)


def discard_answers() -> None:
    """Called on an erasure, since importing a waiting answers file could bring the student back."""
    for folder in _newest_first(""):
        if shared_storage().exists(f"{folder}/{OF_ANSWERS}"):
            shared_storage().delete_folder(folder)


def sweep() -> None:
    for name, touched in shared_storage().folder_times(_FOLDER).items():
        if time.time() - touched > _LIFE:
            shared_storage().delete_folder(f"{_FOLDER}/{name}")


def _newest_first(start: str) -> list[str]:
    times = shared_storage().folder_times(_FOLDER)
    names = sorted(times, key=times.__getitem__, reverse=True)
    return [f"{_FOLDER}/{name}" for name in names if name.startswith(start)]
