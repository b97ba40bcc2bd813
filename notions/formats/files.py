"""A file's bytes or text, within a size limit."""

import gzip
import zlib
from pathlib import Path

import chardet

from notions.formats.faults import BadFile

MB = 1_000_000
LARGEST_COURSE_FILE = 20 * MB


def read_bytes(path: Path, limit: int = LARGEST_COURSE_FILE) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            data = b"" if (too_large := path.stat().st_size > limit) else file.read(limit + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    if too_large or len(data) > limit:
        raise BadFile(f"{path}: is over the limit of {limit // MB:,} MB. Split it.")
    return data


def read_text(path: Path, limit: int = LARGEST_COURSE_FILE) -> str:
    data = read_bytes(path, limit)
    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        raise BadFile(f"{path}: is not a text file. Save it as text or CSV, in UTF-8.") from error
