"""An uploaded file and its plan, kept between the preview and the confirmation."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Self, get_args

from django.utils.translation import gettext, gettext_noop

from notions.errors import Refused
from notions.formats.banks.sheets.columns import UnknownColumns
from notions.formats.doubts import Doubt, InDoubt, doubting
from notions.formats.faults import known_as
from notions.formats.names import one_line
from notions.plain import fingerprint, to_json
from server.accounts.models import User
from server.courses.banks.lineage import LastImport
from server.courses.import_plan import ImportPlan, Options, Status
from server.courses.importing import PreparedImport, prepare
from server.courses.models import Course
from server.courses.scratch import Scratch

GONE = gettext_noop("That preview is over: it was imported, cancelled, or left for a day.")

_LONGEST_NAME = 200  # bytes


@dataclass(frozen=True)
class UnknownHeadings:
    """A table whose headings had to be explained."""

    headings: list[str]
    rows: list[list[str]]
    guesses: dict[str, str]


@dataclass(frozen=True)
class Summary:
    """All that a preview shows but its questions, which are read a page at a time."""

    file: str
    options: Options
    plan: ImportPlan | None = None  # without its questions; None until the columns or a doubt are explained
    counts: dict[str, int] = field(default_factory=dict)
    columns: UnknownHeadings | None = None
    doubts: tuple[Doubt, ...] = ()


class Upload(Scratch):
    """Never changed once planned: other options make another upload, so each address shows one plan."""

    @classmethod
    def receive(cls, course: Course, user: User, name: str, file: IO[bytes], options: Options) -> Self:
        upload, name = cls.new(course, user), _own_name(name)
        upload.save(f"file/{name}", file)
        upload.write("received", Summary(name, options))
        return upload

    @classmethod
    def received(cls, course: Course, user: User, token: str) -> Self:
        if not (upload := cls.find(course, user, token, "received")):
            raise Refused(gettext(GONE))
        return upload

    @cached_property
    def name(self) -> str:
        return self.read("received", Summary).file

    @property
    def size(self) -> int:
        return self._storage.size(f"{self._folder}/file/{self.name}")

    @contextmanager
    def reading(self) -> Iterator[Path]:
        """A file that cannot be read is not kept."""
        try:
            with self._storage.on_disk(f"{self._folder}/file/{self.name}") as path, known_as(path, path.name):
                yield path
        except BaseException:  # a worker that is told to stop, too
            self.discard()
            raise

    def again(self, options: Options) -> Self:
        """The same file, to be planned anew."""
        columns = self.summary().columns if options.columns else None
        with self.open(f"file/{self.name}") as file:
            upload = self.receive(self.course, self.user, self.name, file, options)
        upload.write("received", Summary(upload.name, options, columns=columns))
        return upload

    def plan(self, progress: Callable[[str], None]) -> None:
        """Against the draft as it is now."""
        summary = self.read("received", Summary)
        with self.reading() as path, doubting(summary.options.answers) as doubts, suppress(InDoubt):
            try:
                summary = self._keep(prepare(path, self.course.slug, summary.options, progress), summary)
            except UnknownColumns as unknown:
                summary = replace(summary, columns=UnknownHeadings(unknown.headings, unknown.rows, unknown.guesses))
        self.write("summary", replace(summary, doubts=doubts.met))

    def summary(self) -> Summary:
        return self.read("summary", Summary)

    def listed(self, group: str) -> list[bytes]:
        """The JSON of each change with that status, or of each skipped question."""
        return self.read_bytes(group).splitlines()

    def prepared(self) -> PreparedImport:
        prepared = self.read("prepared", PreparedImport)
        return replace(prepared, media={name: self.read_bytes(image_file(name)) for name in prepared.media})

    def _keep(self, prepared: PreparedImport, summary: Summary) -> Summary:
        plan = prepared.plan
        groups: dict[str, list[object]] = {status: [*plan.having(status)] for status in get_args(Status)}
        groups["skipped"] = [*plan.skipped]
        groups["noted"] = [change for change in plan.changes if change.notes]
        for group, members in groups.items():
            self.write_bytes(group, "\n".join(map(to_json, members)).encode())
        for name, data in prepared.media.items():
            self.write_bytes(image_file(name), data)
        self.write("prepared", replace(prepared, media=dict.fromkeys(prepared.media, b"")))
        short = replace(plan, changes=(), skipped=(), remembered=LastImport())
        return replace(summary, plan=short, counts={group: len(members) for group, members in groups.items()})


def image_file(name: str) -> str:
    return f"image-{fingerprint(name)}"


def saved(folder: Path, name: str, chunks: Iterable[bytes]) -> Path:
    with (path := folder / _own_name(name)).open("wb") as file:
        file.writelines(chunks)
    return path


def _own_name(name: str) -> str:
    """An upload keeps it, since it says something of its format and may name its chapter."""
    given = PurePosixPath(one_line(name.replace("\\", "/"), 1000)).name.lstrip(".") or "file"
    return given.encode()[-_LONGEST_NAME:].decode(errors="ignore")
