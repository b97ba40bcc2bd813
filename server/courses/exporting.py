"""A draft as a course folder, or its questions for another program. Nothing that exists is ever written over."""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from django.utils.translation import gettext

from notions.course.content import Course
from notions.errors import Refused
from notions.formats.banks import to_moodle
from notions.formats.banks.gift import writer
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.folder.writer import folder_files
from notions.formats.folder.zipped import zipped
from server.courses import models
from server.courses.drafts import load_draft
from server.courses.exported_versions import note_export

FileFormat = Literal["zip", "gift", "xml"]
FORMAT_OF_SUFFIX: dict[str, FileFormat] = {".zip": "zip", ".gift": "gift", ".txt": "gift", ".xml": "xml"}


@dataclass(frozen=True)
class Exported:
    course: str
    path: str
    format: str
    chapters: int
    questions: int
    not_carried: list[str]


def as_file(course: Course, format: FileFormat) -> bytes:
    if format == "zip":
        return zipped(folder_files(course))
    if not course.questions:
        raise Refused(gettext("The course has no questions yet, so there is nothing to export."))
    return writer.write_gift(course).encode() if format == "gift" else write_moodle_xml(course)


def not_carried(course: Course, format: FileFormat) -> list[str]:
    """What `as_file` leaves out or changes, in sentences."""
    if format == "zip":
        return []
    return writer.not_carried(course) if format == "gift" else to_moodle.not_carried(course)


def export_course(row: models.Course, path: Path) -> Exported:
    """The path's suffix picks the format; any other path is a folder, which may exist if it is empty."""
    format = None if path.is_dir() else FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if path.is_symlink() or (path.exists() and (not path.is_dir() or any(path.iterdir()))):
        raise Refused(f"{path} exists already, and an export never writes over anything. Choose a new name.")
    course = load_draft(row)
    if format:
        _write_new(path, as_file(course, format))
    else:
        _write_folder(path, folder_files(course))
    note_export(row, course, is_folder=format in (None, "zip"))
    written = sum(
        format in (None, "zip") or to_moodle.is_written(question, gift=format == "gift")
        for question in course.questions
    )
    losses = not_carried(course, format) if format else []
    return Exported(row.slug, str(path), format or "folder", len(course.chapters), written, losses)


def _write_new(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        try:
            file.write(data)
            file.flush()
        except OSError:
            path.unlink()
            raise


def _write_folder(folder: Path, files: dict[str, bytes]) -> None:
    """course.toml arrives last, so a folder that was cut short cannot be imported as a smaller course."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=folder) as draft:
        for name, data in files.items():
            _write_new(Path(draft, name), data)
        for entry in sorted(Path(draft).iterdir(), key=lambda entry: entry.name == "course.toml"):
            entry.rename(folder / entry.name)
