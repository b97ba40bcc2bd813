"""A file's bytes or text, within a size limit."""

import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import chardet

from notions.formats.doubts import asked
from notions.formats.faults import BadFile

MB = 1_000_000
LARGEST_COURSE_FILE = 20 * MB

_ACCENTED = re.compile(rb"\w{0,20}+[\x80-\xff][\w\x80-\xff]{0,20}")
_MOST_GUESSES = 12


def read_bytes(path: Path, limit: int = LARGEST_COURSE_FILE) -> bytes:
    return b"".join(_chunks(path, limit))


def count_lines(path: Path, limit: int) -> int:
    """Holds little of the file at a time, so that a small one that unpacks to a huge one costs no memory."""
    feeds = returns = 0
    for chunk in _chunks(path, limit):
        feeds, returns = feeds + chunk.count(b"\n"), returns + chunk.count(b"\r")
    return max(feeds, returns)


def _chunks(path: Path, limit: int) -> Iterator[bytes]:
    """One read of `limit` bytes would set that much memory aside, however small the file."""
    size = 0
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            stored = path.stat().st_size
            while chunk := file.read(MB):
                if max(stored, size := size + len(chunk)) > limit:
                    raise BadFile(f"{path}: is over the limit of {limit // MB:,} MB. Split it.")
                yield chunk
    except (OSError, EOFError, zlib.error) as error:
        raise BadFile(f"{path}: cannot be read: {getattr(error, 'strerror', None) or error}.") from error


def read_text(path: Path, limit: int = LARGEST_COURSE_FILE) -> str:
    data = read_bytes(path, limit)
    guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data) + 1, prefer_superset=True)
    try:
        return data.decode(_confirmed([guess["encoding"] or "utf-8" for guess in guesses], data))
    except UnicodeDecodeError as error:
        raise BadFile(f"{path}: is not a text file. Save it as text or CSV, in UTF-8.") from error


def _confirmed(encodings: list[str], data: bytes) -> str:
    """Shows how each of chardet's guesses reads the file's first accented words, if they differ."""
    words = b" ".join(word[0] for word in islice(_ACCENTED.finditer(data), 4)) if len(encodings) > 1 else b""
    readings = {words.decode(encoding, "replace")[:80]: encoding for encoding in reversed(encodings[:_MOST_GUESSES])}
    if len(readings) < 2:
        return encodings[0]
    ranked = {each: words for each in encodings for words, encoding in readings.items() if encoding == each}
    return asked("encoding", "The file does not say how its accents are saved. Which is right?", ranked, encodings[0])
