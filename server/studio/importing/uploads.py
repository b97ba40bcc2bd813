"""An uploaded file and its plan, kept on disk between the preview and the confirmation."""

import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import get_args

from notions.formats.banks.sheets_columns import UnknownColumns
from notions.formats.faults import BadFile
from notions.formats.names import one_line
from notions.plain import converter, fingerprint, to_json
from server.accounts.models import User
from server.courses.import_plan import Options, Plan, Status
from server.courses.importing import Prepared, prepare
from server.courses.lineage import Remembered
from server.courses.models import Course
from server.home import home

_LIFE = 86_400  # seconds
_MOST_FOR_A_PERSON = 10
_LONGEST_NAME = 200  # bytes


@dataclass(frozen=True)
class Columns:
    """A table whose headings had to be explained."""

    headings: list[str]
    rows: list[list[str]]
    guesses: dict[str, str]


@dataclass(frozen=True)
class Summary:
    """All that a preview shows but its questions, which are read a page at a time."""

    file: str
    options: Options
    plan: Plan | None = None  # without its questions; None until the columns are explained
    counts: dict[str, int] = field(default_factory=dict)
    columns: Columns | None = None


class Upload:
    """Never changed once made: other options make another upload, so each address shows one plan."""

    def __init__(self, course: Course, user: User, token: str) -> None:
        self.token, self._course, self._user = token, course, user
        self._folder = _uploads() / f"{user.pk}-{course.pk}-{token}"

    @classmethod
    def find(cls, course: Course, user: User, token: str) -> "Upload | None":
        upload = cls(course, user, token)
        return upload if re.fullmatch("[0-9a-f]{16}", token) and (upload._folder / "summary").exists() else None

    @classmethod
    def receive(cls, course: Course, user: User, name: str, chunks: Iterable[bytes], options: Options) -> "Upload":
        sweep()
        for old in sorted(_uploads().glob(f"{user.pk}-*"), key=_age)[_MOST_FOR_A_PERSON - 1 :]:
            shutil.rmtree(old, ignore_errors=True)
        upload = cls(course, user, secrets.token_hex(8))
        try:
            with saved(upload._folder / "file", name, chunks) as path:
                upload._plan(path, options)
        except BaseException:
            upload.discard()
            raise
        return upload

    def again(self, options: Options) -> "Upload":
        """The same file, against the draft as it is now."""
        summary = self.summary()
        data = (self._folder / "file" / summary.file).read_bytes()
        upload = self.receive(self._course, self._user, summary.file, [data], options)
        if (new := upload.summary()).plan and options.columns:
            upload._write("summary", replace(new, columns=summary.columns))
        return upload

    def summary(self) -> Summary:
        return converter.loads((self._folder / "summary").read_bytes(), Summary)

    def listed(self, group: str) -> list[bytes]:
        """The JSON of each change with that status, or of each skipped question."""
        return (self._folder / group).read_bytes().splitlines()

    def prepared(self) -> Prepared:
        return converter.loads((self._folder / "prepared").read_bytes(), Prepared)

    def image(self, name: str) -> bytes | None:
        path = self._folder / f"image-{fingerprint(name)}"
        return path.read_bytes() if path.exists() else None

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _plan(self, path: Path, options: Options) -> None:
        try:
            prepared = prepare(path, self._course.slug, options)
        except UnknownColumns as unknown:
            columns = Columns(unknown.headings, unknown.rows, unknown.guesses)
            self._write("summary", Summary(path.name, options, columns=columns))
            return
        plan = prepared.plan
        groups: dict[str, list[object]] = {status: [*plan.having(status)] for status in get_args(Status)}
        groups["skipped"] = [*plan.skipped]
        groups["noted"] = [change for change in plan.changes if change.notes]
        for group, members in groups.items():
            (self._folder / group).write_bytes("\n".join(map(to_json, members)).encode())
        for name, data in (prepared.course or prepared).media.items():
            (self._folder / f"image-{fingerprint(name)}").write_bytes(data)
        self._write("prepared", prepared)
        short = replace(plan, changes=(), skipped=(), remembered=Remembered())
        self._write("summary", Summary(path.name, options, short, {group: len(groups[group]) for group in groups}))

    def _write(self, name: str, value: object) -> None:
        (self._folder / name).write_bytes(to_json(value).encode())


@contextmanager
def saved(folder: Path, name: str, chunks: Iterable[bytes]) -> Iterator[Path]:
    """Writes an upload under its own name. Faults found in the block give that name, not the server's path."""
    given = PurePosixPath(one_line(name.replace("\\", "/"), 1000)).name.lstrip(".") or "file"
    path = folder / given.encode()[-_LONGEST_NAME:].decode(errors="ignore")
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(chunks)
    try:
        yield path
    except BadFile as error:
        raise BadFile(*(fault.replace(str(path), path.name) for fault in error.faults)) from None


def sweep() -> None:
    for folder in _uploads().iterdir():
        if _age(folder) > _LIFE:
            shutil.rmtree(folder, ignore_errors=True)


def _age(folder: Path) -> float:
    with suppress(FileNotFoundError):
        return time.time() - folder.stat().st_mtime
    return 0.0


def _uploads() -> Path:
    folder = home() / "uploads"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder
