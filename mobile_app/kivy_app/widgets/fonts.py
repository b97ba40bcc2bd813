"""Which font draws a character, how wide a run of text is, and its texture."""

import atexit
import os
import struct
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kivy import kivy_data_dir
from kivy.core.text import Label

from notions.course.richtext import needs_glyph
from notions.errors import Refused

if TYPE_CHECKING:
    from notions.course.release import Release

_FOLDER = Path(kivy_data_dir) / "fonts"
FALLBACK = str(_FOLDER / "DejaVuSans.ttf")
_CODE = str(_FOLDER / "RobotoMono-Regular.ttf")
_TEXT = {
    (False, False): str(_FOLDER / "Roboto-Regular.ttf"),
    (False, True): str(_FOLDER / "Roboto-Italic.ttf"),
    (True, False): str(_FOLDER / "Roboto-Bold.ttf"),
    (True, True): str(_FOLDER / "Roboto-BoldItalic.ttf"),
}
_REGULAR = _TEXT[False, False]
_BASIC_PLANE, _ALL_PLANES = (3, 1), (3, 10)  # TrueType's platform and encoding for each character map

_course_font: dict[str, frozenset[str]] = {}  # its file and the characters that it adds; empty if there is none


@dataclass(frozen=True)
class Face:
    file: str
    size: int  # pixels


def font_file(*, bold: bool = False, italic: bool = False, code: bool = False) -> str:
    return _CODE if code else _TEXT[bold, italic]


def use_course_font(release: "Release | None") -> None:
    """For text laid out from now on. It costs nothing if the font is already in use.

    A font that is damaged, or that finds no room on the disk, is left out: its characters are then `undrawable`.
    """
    part = release.contents.font if release else None
    if part and any(Path(file).stem == part.digest for file in _course_font):
        return
    _course_font.clear()
    if release and part:
        with suppress(OSError, Refused):
            _course_font[_as_file(part.digest, release.part(part))] = frozenset(release.contents.font_characters)


def undrawable(text: str) -> str:
    """The characters of the text that no font has, each once."""
    return "".join(char for char in dict.fromkeys(text) if needs_glyph(char) and not _file_with(char, _REGULAR))


def font_for(text: str) -> str:
    """The one font that draws most of the text, for a text input, which cannot mix fonts."""
    files = {_file_with(char, _REGULAR) for char in text}
    return next((file for file in (*_course_font, FALLBACK) if file in files), _REGULAR)


def runs(text: str, face: Face) -> list[tuple[str, Face]]:
    """The text cut where it leaves the characters that `face` has, each run with the face that draws it."""
    if text.isascii() and text.isprintable():
        return [(text, face)]
    shown = (char if needs_glyph(char) else _blank(char, face.file) for char in text)
    by_file = groupby("".join(shown), lambda char: _file_with(char, face.file) or FALLBACK)
    return [("".join(run), Face(file, face.size)) for file, run in by_file]


def _blank(char: str, preferred: str) -> str:
    """What stands for a character that leaves no mark, so that it never shows as a box."""
    if not char.isspace():
        return ""
    return char if char >= " " and _file_with(char, preferred) else " "


def _file_with(char: str, preferred: str) -> str | None:
    if " " <= char <= "~":
        return preferred
    built_in = (file for file in (preferred, _REGULAR, FALLBACK) if char in _characters(file))
    return next(built_in, None) or next((file for file, added in _course_font.items() if char in added), None)


def _as_file(digest: str, font: bytes) -> str:
    """SDL opens a font only by its path, and again for each size, so it needs a copy that outlives the release."""
    folder = _copies()
    for earlier in folder.iterdir():
        earlier.unlink()
    (file := folder / f"{digest}.ttf").write_bytes(font)
    return str(file)


@cache
def _copies() -> Path:
    """Android kills an app without warning, so there the same folder is used each time."""
    import shutil
    import tempfile

    if private := os.environ.get("ANDROID_PRIVATE"):
        (folder := Path(private) / "course-font").mkdir(exist_ok=True)
        return folder
    folder = Path(tempfile.mkdtemp(prefix="cinq-font-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@lru_cache(maxsize=8192)
def text_width(text: str, face: Face) -> int:
    return int(_gauge(face).get_extents(text)[0])


@cache
def ascent(face: Face) -> int:
    """How far the baseline is from the top of a texture."""
    return int(_gauge(face).get_ascent())


@lru_cache(maxsize=256)
def text_texture(text: str, face: Face) -> Any:
    """White text, for the canvas to tint. The core label knows no markup."""
    label = _label(text, face)
    label.refresh()
    return label.texture


@cache
def _gauge(face: Face) -> Any:
    return _label("", face)


def _label(text: str, face: Face) -> Any:
    # Full hinting would snap each letter to whole pixels, and so space small text unevenly.
    return Label(text=text, font_name=face.file, font_size=face.size, font_hinting="light", strip=False)


@cache
def _characters(file: str) -> frozenset[str]:
    """What one of Kivy's fonts can draw, from the ranges in its character map."""
    font = Path(file).read_bytes()
    (cmap,) = struct.unpack_from(">I", font, font.index(b"cmap") + 8)
    (count,) = struct.unpack_from(">H", font, cmap + 2)
    entries = struct.iter_unpack(">HHI", font[cmap + 4 : cmap + 4 + 8 * count])
    tables = {(platform, encoding): cmap + offset for platform, encoding, offset in entries}
    if table := tables.get(_ALL_PLANES):
        groups = struct.unpack_from(f">{3 * struct.unpack_from('>I', font, table + 12)[0]}I", font, table + 16)
        starts, ends = groups[::3], groups[1::3]
    else:
        table = tables[_BASIC_PLANE]
        ranges = struct.unpack_from(">H", font, table + 6)[0] // 2
        ends = struct.unpack_from(f">{ranges - 1}H", font, table + 14)  # the last range only ends the list
        starts = struct.unpack_from(f">{ranges - 1}H", font, table + 16 + 2 * ranges)
    return frozenset(chr(code) for start, end in zip(starts, ends, strict=True) for code in range(start, end + 1))
