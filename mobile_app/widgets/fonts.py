"""Which font draws a character, how wide a run of text is, and its texture."""

import struct
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from kivy import kivy_data_dir
from kivy.core.text import Label

_FOLDER = Path(kivy_data_dir) / "fonts"
FALLBACK = str(_FOLDER / "DejaVuSans.ttf")
_CODE = str(_FOLDER / "RobotoMono-Regular.ttf")
_TEXT = {
    (False, False): str(_FOLDER / "Roboto-Regular.ttf"),
    (False, True): str(_FOLDER / "Roboto-Italic.ttf"),
    (True, False): str(_FOLDER / "Roboto-Bold.ttf"),
    (True, True): str(_FOLDER / "Roboto-BoldItalic.ttf"),
}
_UNICODE_TABLE = (3, 1)  # TrueType's platform and encoding for the Basic Multilingual Plane


@dataclass(frozen=True)
class Face:
    file: str
    size: int  # pixels


def font_file(*, bold: bool = False, italic: bool = False, code: bool = False) -> str:
    return _CODE if code else _TEXT[bold, italic]


def runs(text: str, face: Face) -> list[tuple[str, Face]]:
    """The text cut where it leaves the characters that `face` has, each run with the face that draws it."""
    if text.isascii():
        return [(text, face)]
    known, fallback = _characters(face.file), Face(FALLBACK, face.size)
    return [("".join(run), face if has else fallback) for has, run in groupby(text, known.__contains__)]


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
    """What a TrueType font can draw, from the ranges in its format 4 character map."""
    font = Path(file).read_bytes()
    (cmap,) = struct.unpack_from(">I", font, font.index(b"cmap") + 8)
    (count,) = struct.unpack_from(">H", font, cmap + 2)
    tables = struct.iter_unpack(">HHI", font[cmap + 4 : cmap + 4 + 8 * count])
    table = cmap + next(offset for *kind, offset in tables if tuple(kind) == _UNICODE_TABLE)
    ranges = struct.unpack_from(">H", font, table + 6)[0] // 2
    ends = struct.unpack_from(f">{ranges}H", font, table + 14)
    starts = struct.unpack_from(f">{ranges}H", font, table + 16 + 2 * ranges)
    return frozenset(chr(code) for start, end in zip(starts, ends, strict=True) for code in range(start, end + 1))
