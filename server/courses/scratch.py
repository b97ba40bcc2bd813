"""Files that wait on disk between one page and the next: one person's, for one course, and for a day at most."""

import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from notions.plain import converter, to_json
from server.accounts.models import User
from server.courses.models import Course
from server.infra.home import home

Value = TypeVar("Value")

OF_ANSWERS = "answers"  # an empty file that marks a folder as holding students' answers

_LIFE = 86_400  # seconds
_MOST_FOR_A_PERSON = 10
_FOLDER = "uploads"


class Scratch:
    """One scratch folder."""

    def __init__(self, course: Course, user: User, token: str) -> None:
        self.course, self.user, self.token = course, user, token
        self.folder = _root() / f"{user.pk}-{course.pk}-{token}"

    @classmethod
    def new(cls, course: Course, user: User) -> Self:
        sweep()
        for old in sorted(_root().glob(f"{user.pk}-*"), key=_age)[_MOST_FOR_A_PERSON - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        scratch = cls(course, user, secrets.token_hex(8))
        scratch.folder.mkdir()
        return scratch

    @classmethod
    def find(cls, course: Course, user: User, token: str, holding: str) -> Self | None:
        scratch = cls(course, user, token)
        return scratch if re.fullmatch("[0-9a-f]{16}", token) and (scratch.folder / holding).exists() else None

    def read(self, name: str, kind: type[Value]) -> Value:
        return converter.loads((self.folder / name).read_bytes(), kind)

    def write(self, name: str, value: object) -> None:
        (self.folder / name).write_bytes(to_json(value).encode())

    def renew(self) -> None:
        """Makes it the newest of its owner's folders, since the oldest is deleted to make room."""
        with suppress(FileNotFoundError):
            os.utime(self.folder)

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def discard_all_of(course: Course, user: User) -> None:
    for folder in _root().glob(f"{user.pk}-{course.pk}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def discard_answers() -> None:
    """Called on an erasure, since importing a waiting answers file could bring the student back."""
    for mark in list(home().glob(f"{_FOLDER}/*/{OF_ANSWERS}")):
        shutil.rmtree(mark.parent, ignore_errors=True)


def sweep() -> None:
    for folder in _root().iterdir():
        if _age(folder) > _LIFE:
            shutil.rmtree(folder, ignore_errors=True)


def _age(folder: Path) -> float:
    with suppress(FileNotFoundError):
        return time.time() - folder.stat().st_mtime
    return 0.0


def _root() -> Path:
    folder = home() / _FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
