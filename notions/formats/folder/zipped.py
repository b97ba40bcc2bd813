"""A course folder in a zip file."""

import io
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from notions.course.content import Course
from notions.formats.archive import LARGEST_ZIP, ZIP_START, Archive
from notions.formats.faults import BadFile, known_as
from notions.formats.files import LARGEST_COURSE_FILE, read_bytes
from notions.formats.folder.reader import read_course

_MEMBER = re.compile(
    r"course\.toml|(chapters|notions|rulings)\.csv|(questions|media)/[^/]+|lessons/[^/]+(/[^/]+)?", re.I
)


def zipped(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with ZipFile(data, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def read_zipped_course(path: Path) -> Course | None:
    """None if the file is not a zip with a course.toml in it. The folder may be its root, or lie deeper."""
    if path.is_dir():
        return None
    with path.open("rb") as file:
        if file.read(len(ZIP_START)) != ZIP_START:
            return None
    archive = Archive(read_bytes(path, LARGEST_ZIP), path)
    headers = [name for name in archive.names if posixpath.basename(name).lower() == "course.toml"]
    if len(headers) > 1:
        raise BadFile(f"{path}: holds {len(headers)} course folders. Zip only one.")
    if not headers:
        return None
    with TemporaryDirectory() as folder, known_as(folder, path):
        _unpack(archive, headers[0][: -len("course.toml")], Path(folder))
        return read_course(Path(folder))


def _unpack(archive: Archive, root: str, folder: Path) -> None:
    """Unpacks only the names that a course folder has, and none that leads outside `folder`."""
    for name in archive.names:
        member = name.removeprefix(root)
        if (
            name.startswith(root)
            and _MEMBER.fullmatch(member)
            and (folder / member).resolve().is_relative_to(folder.resolve())
        ):
            data = archive.read(name, LARGEST_COURSE_FILE)
            try:
                (folder / member).parent.mkdir(parents=True, exist_ok=True)
                (folder / member).write_bytes(data)
            except OSError as error:
                raise BadFile(f"{folder}/{member}: cannot be unpacked: {error.strerror}.") from error
