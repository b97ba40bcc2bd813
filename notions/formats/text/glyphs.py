"""Which characters a phone can draw, and where a course uses others."""

import io
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont
from PIL import ImageFont

from notions.authoring.gaps import Finding, Gap, found
from notions.course.richtext import needs_glyph
from notions.errors import Refused

FONT_REMEDY = "Phones pass over such questions. Reword them, or give the course a font that has these characters."

_MOST_CHARACTERS = 20
_BEYOND_LATIN_1 = re.compile("[^\\0-\\xff]")
_SHAPED = re.compile("[\u0900-\u0dff\u0f00-\u109f\u1780-\u18af]")  # India's scripts, Tibetan, Burmese, Khmer, Mongolian


def kivy_font(name: str) -> Path:
    """A file that Kivy ships, found without importing Kivy."""
    return Path(str(distribution("kivy").locate_file(f"kivy/data/fonts/{name}.ttf")))


def font_characters(data: bytes) -> frozenset[str]:
    """Raises `Refused` unless FreeType, which the phone draws with, can use the font."""
    try:
        font = TTFont(io.BytesIO(data))
        tables = {name: font.reader[name] for name in font.reader.tables}  # fails for a file cut short
        characters = frozenset(map(chr, font.getBestCmap()))
        ImageFont.truetype(io.BytesIO(data), 16).getmask("".join(sorted(characters)[-20:]))
    except Exception as error:  # fontTools fails wherever the bytes surprise it
        raise Refused("is not a whole TrueType or OpenType font.") from error
    if font.flavor or not {"glyf", "CFF "} & tables.keys():
        raise Refused(
            "is a web, bitmap or variable CFF font, which a phone cannot use. Give a plain .ttf or .otf file."
        )
    return characters


@cache
def phone_characters() -> frozenset[str]:
    regular, fallback = (font_characters(kivy_font(name).read_bytes()) for name in ("Roboto-Regular", "DejaVuSans"))
    return regular | fallback


def added_characters(font: bytes) -> str:
    return "".join(sorted(font_characters(font) - phone_characters()))


def odd_characters(text: str) -> str:
    """The characters of `text` that a phone's own fonts lack or draw wrongly, each once."""
    others = dict.fromkeys(_BEYOND_LATIN_1.findall(text))
    return "".join(c for c in others if _is_misdrawn(c) or (needs_glyph(c) and c not in phone_characters()))


def character_gaps(places: Iterable[tuple[Finding, str]], added: str) -> list[Gap]:
    """`places` come with their `odd_characters`; `added` are those of the course's font."""
    lacking: dict[str, list[Finding]] = {}
    misdrawn: dict[Finding, None] = {}
    drawable = set(added)
    for place, characters in places:
        for char in characters:
            if _is_misdrawn(char):
                misdrawn[place] = None
            elif char not in drawable:
                lacking.setdefault(char, []).append(place)
    first, others = list(lacking)[:_MOST_CHARACTERS], list(lacking)[_MOST_CHARACTERS:]
    return found(
        *(Gap(f"A phone cannot draw {char} (U+{ord(char):04X})", FONT_REMEDY, lacking[char]) for char in first),
        Gap(
            "A phone cannot draw these either",
            FONT_REMEDY,
            [lacking[char][0]._replace(name=char, detail=f"first in {lacking[char][0].name}.") for char in others],
        ),
        Gap(
            "Right-to-left and shaped scripts do not show properly on a phone",
            "A font does not help. Reword the text, or show it as an image.",
            list(misdrawn),
        ),
    )


def _is_misdrawn(char: str) -> bool:
    return needs_glyph(char) and (unicodedata.bidirectional(char) in ("R", "AL") or bool(_SHAPED.match(char)))
