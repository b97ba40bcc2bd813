"""Typeset text: what the server makes of Markdown and maths, so that a phone has nothing to parse."""

import unicodedata
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

BlockKind = Literal["paragraph", "heading", "item", "code", "table", "maths", "rule"]
Script = Literal["", "sup", "sub"]
Alignment = Literal["left", "center", "right"]

NO_BREAK_SPACE = "\u00a0"
THIN_SPACE = "\u2009"  # no line wraps at either

_ORDINARY_SPACES = str.maketrans({NO_BREAK_SPACE: " ", THIN_SPACE: " "})
_SCRIPT_SIGNS = {"sup": "^", "sub": "_"}


@dataclass(frozen=True)
class Span:
    """A run of text in one style, a drawn formula, an image or a recording.

    A line may wrap at an ordinary space and must at a newline; spans that touch stay together.
    Any but a run of text keeps in `text` the words that stand for it.
    """

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    script: Script = ""
    formula: str = ""  # a key of `Typeset.pictures`
    image: str = ""  # the name of a file in the course's media folder
    sound: str = ""  # likewise

    @property
    def media(self) -> str:
        return self.image or self.sound


@dataclass(frozen=True)
class Cell:
    spans: tuple[Span, ...] = ()
    align: Alignment = "left"


@dataclass(frozen=True)
class Block:
    """One piece of a page. Lists and quotes are depths, not containers, so a document is flat."""

    kind: BlockKind = "paragraph"
    spans: tuple[Span, ...] = ()
    level: int = 0  # of a heading, 1 to 6
    marker: str = ""  # of a list item: "•" or "3."
    indent: int = 0  # how many lists hold the block
    quote: int = 0  # how many quotes hold the block
    rows: tuple[tuple[Cell, ...], ...] = ()  # of a table; the first is its header


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...] = ()


@dataclass(frozen=True)
class Picture:
    """A drawn formula: white on transparent, for the phone to tint. Lengths are in em."""

    png: bytes
    width: float
    height: float
    depth: float  # how much of the height lies under the baseline


@dataclass(frozen=True)
class Typeset:
    documents: dict[str, Document] = field(default_factory=dict)  # by Markdown source
    pictures: dict[str, Picture] = field(default_factory=dict)  # by formula


def spans_of(document: Document) -> list[Span]:
    """Every span in reading order, those of tables included."""
    spans: list[Span] = []
    for block in document.blocks:
        spans.extend(block.spans)
        spans.extend(span for row in block.rows for cell in row for span in cell.spans)
    return spans


def lettering(spans: list[Span]) -> str:
    """The characters that the phone's fonts must draw."""
    return "".join(span.text for span in spans if not (span.formula or span.media))


def needs_glyph(char: str) -> bool:
    """Spaces, joiners and variation selectors leave no mark, so a font may lack them."""
    return not (char.isspace() or unicodedata.category(char) in ("Cc", "Cf") or "\ufe00" <= char <= "\ufe0f")


def plain_text(document: Document) -> str:
    """The document without its styles, a line for each block, with ordinary spaces."""
    return "\n".join(_block_text(block) for block in document.blocks if block.kind != "rule")


def line_text(spans: tuple[Span, ...]) -> str:
    """Spans without their styles; a power reads x^2 or x^(n+1), so that it keeps its meaning."""
    parts = []
    for script, run in groupby(spans, key=lambda span: span.script):
        text = "".join(span.text for span in run).translate(_ORDINARY_SPACES)
        if script:
            text = _SCRIPT_SIGNS[script] + (text if len(text) == 1 or text.isdigit() else f"({text})")
        parts.append(text)
    return "".join(parts)


def _block_text(block: Block) -> str:
    if block.kind == "table":
        return "\n".join(" | ".join(line_text(cell.spans) for cell in row) for row in block.rows)
    text = line_text(block.spans)
    return f"{block.marker} {text}" if block.marker else text
