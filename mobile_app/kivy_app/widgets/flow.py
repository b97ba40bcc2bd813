"""Flowing spans into lines: words, formulas and images on one baseline. Pixels, with y running down."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from kivy.metrics import dp

from mobile_app.kivy_app.theme import TOUCH_TARGET
from mobile_app.kivy_app.widgets.fonts import Face, ascent, font_file, runs, text_width
from mobile_app.kivy_app.widgets.pictures import formula_texture, photo_texture
from notions.course.richtext import Alignment, Picture, Span
from notions.errors import Refused

ABOVE, BELOW = 1.05, 0.35  # a line's room on each side of its baseline, in em
CLEARANCE = 0.1  # em, over and under a formula
SCRIPT_SIZE = 0.72
SCRIPT_RISE = {"": 0.0, "sup": 0.38, "sub": -0.18}
SMALLEST_SHRINK = 0.6  # a word that would have to shrink further is cut
ROUNDING = 0.01  # pixels; words fit a column that was measured from them
TALLEST_IMAGE = 320  # dp

_WIDE = "\u3041-\u30fa\u3400-\u9fff"  # Chinese and Japanese have no spaces, and wrap before any of these
_PIECES = re.compile(f"\n| +|[^ \n][^ \n{_WIDE}]*")
# Spaces that a line should not end at: inside 50 000, before a unit, and around French punctuation.
_HOLDS_TOGETHER = re.compile(
    r"(?<!\d)(?<!\d )\d{1,3}( \d{3}){1,3}(?! ?\d)|(?<=\d) (?=[°%€]|([kcm]?[mgl]|[hs])\b(?!['’]))"
    r"|« | [»?!;:](?!\w)"
)
_STARTS_WORD = re.compile(f"[ {_WIDE}]")


@dataclass(frozen=True)
class Run:
    text: str
    face: Face


@dataclass(frozen=True)
class Photo:
    """An image from the course, which keeps its own colours."""

    texture: Any


@dataclass(frozen=True)
class Recording:
    """The place of a button that plays it."""

    name: str


@dataclass(frozen=True)
class Box:
    """Something to draw; its texture's top is `top` above the baseline."""

    content: Run | Picture | Photo | Recording
    width: float
    top: float
    height: float = 0  # a run is as high as its texture
    scale: float = 1

    def shrunk(self, scale: float) -> "Box":
        return Box(self.content, self.width * scale, self.top * scale, self.height * scale, scale)


@dataclass(frozen=True)
class Placed:
    box: Box
    x: float
    baseline: float


@dataclass
class Word:
    """Boxes that stay together, and the spaces or the newline before them."""

    boxes: list[Box] = field(default_factory=list)
    spaces: list[Box] = field(default_factory=list)
    starts_line: bool = False

    @property
    def width(self) -> float:
        return _width(self.boxes)


@dataclass
class Sources:
    """Where formulas and images come from."""

    pictures: Mapping[str, Picture]
    media: Callable[[str], bytes] | None
    _textures: dict[str, Any] = field(default_factory=dict)

    def image(self, name: str) -> Any:
        """The image's texture, or None if it is absent or damaged: a lesson must still show."""
        if self.media and name not in self._textures:
            try:
                self._textures[name] = photo_texture(self.media(name))
            except (Refused, KeyError, OSError):
                self._textures[name] = None
        return self._textures.get(name)

    def sound(self, name: str) -> bytes:
        """Empty if it is absent or damaged."""
        try:
            return self.media(name) if self.media else b""
        except (Refused, KeyError, OSError):
            return b""


def words_of(spans: tuple[Span, ...], size: float, sources: Sources, *, bold: bool = False) -> list[Word]:
    words = [Word()]
    for span in spans:
        if box := _drawn_box(span, size, sources):
            words[-1].boxes.append(box)
            continue
        file = font_file(bold=bold or span.bold, italic=span.italic, code=span.code)
        face = Face(file, max(1, round(size * SCRIPT_SIZE if span.script else size)))
        for piece in _PIECES.findall(span.text if span.code else _held_together(span.text)):
            if piece == "\n" or (words[-1].boxes and _STARTS_WORD.match(piece)):
                words.append(Word(starts_line=piece == "\n"))
            if piece != "\n":
                boxes = [_run_box(*run, SCRIPT_RISE[span.script] * size) for run in runs(piece, face)]
                (words[-1].spaces if piece[0] == " " else words[-1].boxes).extend(boxes)
    return words


def _held_together(text: str) -> str:
    return _HOLDS_TOGETHER.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def natural_width(words: list[Word]) -> float:
    """The width that the words take with no wrapping."""
    return sum(_width(word.spaces) + word.width for word in words)


def flow(
    words: list[Word], size: float, left: float, top: float, width: float, align: Alignment = "left"
) -> tuple[list[Placed], float]:
    """The words placed in lines from `top` down, and the y under the last line."""
    placed = []
    for line in _lines(words, width):
        boxes = _joined(line)
        above, below = _room(boxes, size)
        baseline = top + above
        top = baseline + below
        x = left + (width - _width(boxes)) * {"left": 0, "center": 0.5, "right": 1}[align]
        for box in boxes:
            placed.append(Placed(box, x, baseline))
            x += box.width
    return placed, top


def first_baseline(words: list[Word], size: float, width: float) -> float:
    """How far under its top `flow` puts the first line's baseline."""
    return _room(_lines(words, width)[0], size)[0]


def _room(line: list[Box], size: float) -> tuple[float, float]:
    """What a line needs over and under its baseline. Plain lines are all alike, whatever their fonts."""
    drawn = [box for box in line if not isinstance(box.content, Run)]
    above = max([ABOVE * size, *(box.top + CLEARANCE * size for box in drawn)])
    below = max([BELOW * size, *(box.height - box.top + CLEARANCE * size for box in drawn)])
    return above, below


def _width(boxes: list[Box]) -> float:
    return sum(box.width for box in boxes)


def _run_box(text: str, face: Face, rise: float) -> Box:
    return Box(Run(text, face), text_width(text, face), ascent(face) + rise)


def _drawn_box(span: Span, size: float, sources: Sources) -> Box | None:
    if span.formula and (picture := sources.pictures.get(span.formula)) and formula_texture(picture.png):
        height = picture.height * size
        return Box(picture, picture.width * size, height - picture.depth * size, height)
    if span.image and (texture := sources.image(span.image)):
        height = min(dp(texture.height), dp(TALLEST_IMAGE))
        return Box(Photo(texture), height * texture.width / texture.height, height, height)
    if span.sound and sources.sound(span.sound):
        height = dp(TOUCH_TARGET)
        return Box(Recording(span.sound), 1.5 * height, height / 2 + (ABOVE - BELOW) * size / 2, height)
    return None


def _lines(words: list[Word], width: float) -> list[list[Box]]:
    lines: list[list[Box]] = [[]]
    used = 0.0
    for word in (part for whole in words for part in _fitted(whole, width)):
        overflows = used + _width(word.spaces) + word.width > width + ROUNDING
        if word.starts_line or (overflows and word.boxes and lines[-1]):
            lines.append([])
            used = 0
        # Spaces vanish where a line wraps, but stay after a newline, as code needs.
        boxes = word.boxes if overflows and not word.starts_line else word.spaces + word.boxes
        lines[-1] += boxes
        used += _width(boxes)
    return lines


def _fitted(word: Word, width: float) -> Iterator[Word]:
    """A word wider than the line, shrunk to fit; or letter by letter if it would be too small to read."""
    if word.width <= width + ROUNDING:
        yield word
        return
    scale = width / word.width
    if scale >= SMALLEST_SHRINK or not all(isinstance(box.content, Run) for box in word.boxes):
        yield replace(word, boxes=[box.shrunk(scale) for box in word.boxes])
        return
    first, *others = (letter for box in word.boxes for letter in _letters(box))
    yield replace(word, boxes=[first])
    yield from (Word([letter]) for letter in others)


def _letters(box: Box) -> Iterator[Box]:
    if isinstance(run := box.content, Run):
        yield from (Box(Run(char, run.face), text_width(char, run.face), box.top) for char in run.text)


def _joined(line: list[Box]) -> list[Box]:
    """Neighbouring runs in one face as one box, since each box costs a texture."""
    groups: list[list[Box]] = []
    for box in line:
        if groups and _continues(groups[-1][-1], box):
            groups[-1].append(box)
        else:
            groups.append([box])
    return [_one_box(group) for group in groups]


def _continues(left: Box, right: Box) -> bool:
    if not (isinstance(left.content, Run) and isinstance(right.content, Run)):
        return False
    return left.content.face == right.content.face and left.top == right.top and left.scale == right.scale == 1


def _one_box(group: list[Box]) -> Box:
    parts = [box.content for box in group if isinstance(box.content, Run)]
    if len(parts) < 2:
        return group[0]
    run = Run("".join(part.text for part in parts), parts[0].face)
    return Box(run, text_width(run.text, run.face), group[0].top)
