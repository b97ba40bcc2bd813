"""Which characters a phone can draw, and where a course uses others."""

import gzip
import io
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from fontTools.ttLib import TTFont
from PIL import ImageFont

from notions.advice import some
from notions.errors import Refused
from notions.release import Release
from notions.richtext import lettering, needs_glyph, spans_of

_MOST_CHARACTERS = 20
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


def character_advice(release: Release) -> list[str]:
    drawable = phone_characters() | frozenset(release.contents.font_characters)
    lacking: dict[str, dict[str, None]] = {}
    misdrawn: dict[str, None] = {}
    for place, text in _texts(release, drawable):
        for char in dict.fromkeys(text):
            if _is_misdrawn(char):
                misdrawn[place] = None
            elif _is_lacking(char, drawable):
                lacking.setdefault(char, {})[place] = None
    lines = [
        f"A phone cannot draw {char} (U+{ord(char):04X}): {some(list(places))}."
        for char, places in list(lacking.items())[:_MOST_CHARACTERS]
    ]
    if others := list(lacking)[_MOST_CHARACTERS:]:
        lines.append(f"Nor can it draw: {' '.join(others)}")
    if lacking:
        lines.append("Phones pass over such questions. Reword them, or name a font that has these in course.toml.")
    if misdrawn:
        lines.append(f"Right-to-left and shaped scripts do not show properly on a phone: {some(list(misdrawn))}.")
    return lines


def _is_lacking(char: str, drawable: frozenset[str]) -> bool:
    return char not in drawable and needs_glyph(char)


def _is_misdrawn(char: str) -> bool:
    return needs_glyph(char) and (unicodedata.bidirectional(char) in ("R", "AL") or bool(_SHAPED.match(char)))


def _texts(release: Release, drawable: frozenset[str]) -> Iterator[tuple[str, str]]:
    """Each place in the course, and its lettering."""
    outline = release.outline
    yield "the course's title", outline.title
    yield from ((f"notion {notion.id}", notion.title + notion.unit + notion.area) for notion in outline.notions)
    for chapter in outline.chapters:
        yield f"the title of {chapter.id}", chapter.title
        # Most chapters have nothing to find, which their raw text shows far sooner than their structure.
        raw = set(gzip.decompress(release.part(release.contents.chapters[chapter.id])).decode())
        if not any(_is_misdrawn(char) or _is_lacking(char, drawable) for char in raw):
            continue
        text = release.text(chapter.id)
        yield from ((f"question {question.id}", lettering(text.spans(question))) for question in text.questions)
        pages = {f"lesson {number}": page for number, page in enumerate(text.reading.lessons, 1)}
        for name, page in (pages | {"the Essential": text.reading.essential}).items():
            if page:
                yield f"{name} of {chapter.id}", lettering(spans_of(text.typeset.documents[page]))
