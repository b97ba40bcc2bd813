"""Laying out a document's blocks, one under another. Pixels, with y running down."""

from dataclasses import dataclass, field
from itertools import accumulate

from kivy.metrics import dp

from mobile_app.kivy_app.theme import PALETTE, Colour
from mobile_app.kivy_app.widgets.flow import Placed, Sources, Word, first_baseline, flow, natural_width, words_of
from notions.course.richtext import Alignment, Block, Document, Span

# In em.
BLOCK_GAP, ITEM_GAP, HEADING_GAP = 0.7, 0.35, 1.2
LIST_INDENT, QUOTE_INDENT = 1.6, 0.9
INSET = 0.5  # inside a table's cell and around code
HEADING_SIZES = {1: 1.4, 2: 1.2}
SMALL_SIZE = 0.9  # of code and tables


@dataclass(frozen=True)
class Patch:
    """A filled rectangle behind the text: a rule, a quote's bar, the ground of some code."""

    x: float
    top: float
    width: float
    height: float
    colour: Colour


@dataclass(frozen=True)
class _Lane:
    """Words, and the strip of the sheet that they flow down."""

    words: list[Word]
    left: float
    width: float
    align: Alignment = "left"


@dataclass
class Sheet:
    """What to draw for a document at one width."""

    sources: Sources
    size: float
    width: float
    align: Alignment = "left"
    height: float = 0
    placed: list[Placed] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)

    def write(self, document: Document) -> None:
        previous = None
        for block in document.blocks:
            bottom = self.height
            self.height += self._gap(previous, block) * self.size if previous else 0
            top = self.height
            self._block(block, (block.quote * QUOTE_INDENT + block.indent * LIST_INDENT) * self.size)
            for depth in range(block.quote):
                start = bottom if previous and previous.quote > depth else top
                x = depth * QUOTE_INDENT * self.size
                self.patches.append(Patch(x, start, dp(3), self.height - start, PALETTE.primary))
            previous = block

    @staticmethod
    def _gap(above: Block, below: Block) -> float:
        if below.kind == "heading":
            return HEADING_GAP
        return ITEM_GAP if below.kind == "item" or above.kind == "heading" else BLOCK_GAP

    def _block(self, block: Block, left: float) -> None:
        match block.kind:
            case "heading":
                self._text(block.spans, left, self.size * HEADING_SIZES.get(block.level, 1), bold=True)
            case "item":
                self._item(block, left)
            case "code":
                self._code(block, left)
            case "table":
                self._table(block, left, self.size * SMALL_SIZE)
            case "rule":
                self._rule(left)
            case _:
                stands_alone = block.kind == "maths" or all(span.image for span in block.spans)
                self._text(block.spans, left, self.size, align="center" if stands_alone else self.align)

    def _text(
        self, spans: tuple[Span, ...], left: float, size: float, *, bold: bool = False, align: Alignment = "left"
    ) -> None:
        words = words_of(spans, size, self.sources, bold=bold)
        self._flow(_Lane(words, left, self.width - left, align), size)

    def _flow(self, lane: _Lane, size: float) -> None:
        placed, self.height = flow(lane.words, size, lane.left, self.height, max(lane.width, size), lane.align)
        self.placed += placed

    def _side_by_side(self, lanes: list[_Lane], size: float) -> None:
        """A fraction on one lane's first line pushes its baseline down, and the others go with it."""
        drops = [first_baseline(lane.words, size, max(lane.width, size)) for lane in lanes]
        baseline, bottom = self.height + max(drops), self.height
        for lane, drop in zip(lanes, drops, strict=True):
            self.height = baseline - drop
            self._flow(lane, size)
            bottom = max(bottom, self.height)
        self.height = bottom

    def _item(self, block: Block, left: float) -> None:
        marker = words_of((Span(block.marker),), self.size, self.sources)
        words = words_of(block.spans, self.size, self.sources)
        room = LIST_INDENT * self.size
        marker_lane = _Lane(marker, left - room, room - self.size / 4, "center")
        self._side_by_side([marker_lane, _Lane(words, left, self.width - left)], self.size)

    def _code(self, block: Block, left: float) -> None:
        top, inset, size = self.height, INSET * self.size, self.size * SMALL_SIZE
        self.height += inset
        words = words_of(block.spans, size, self.sources)
        self._flow(_Lane(words, left + inset, self.width - left - 2 * inset), size)
        self.height += inset
        self.patches.append(Patch(left, top, self.width - left, self.height - top, PALETTE.sunken))

    def _rule(self, left: float) -> None:
        self.patches.append(Patch(left, self.height, self.width - left, dp(1), PALETTE.line))
        self.height += dp(1)

    def _table(self, block: Block, left: float, size: float) -> None:
        room = self.width - left
        narrowest = _table_minimum(self._cells(block, size), size)
        size *= min(1, room / narrowest) if room > 0 else 1
        rows, inset = self._cells(block, size), INSET * size
        widths = _column_widths(rows, room, inset)
        edges = list(accumulate(widths, initial=left))
        for cells, row in zip(block.rows, rows, strict=True):
            top = self.height
            self.height += inset / 2
            lanes = [
                _Lane(words, edge + inset, width - 2 * inset, cell.align)
                for cell, words, edge, width in zip(cells, row, edges, widths, strict=False)
            ]
            self._side_by_side(lanes, size)
            self.height += inset / 2
            if row is rows[0]:
                self.patches.append(Patch(left, top, room, self.height - top, PALETTE.sunken))
            self._rule(left)

    def _cells(self, block: Block, size: float) -> list[list[list[Word]]]:
        return [
            [words_of(cell.spans, size, self.sources, bold=number == 0) for cell in row]
            for number, row in enumerate(block.rows)
        ]


def _longest_words(rows: list[list[list[Word]]]) -> list[float]:
    return [max(word.width for cell in column for word in cell) for column in zip(*rows, strict=True)]


def _table_minimum(rows: list[list[list[Word]]], size: float) -> float:
    return sum(width + 2 * INSET * size for width in _longest_words(rows))


def _column_widths(rows: list[list[list[Word]]], room: float, inset: float) -> list[float]:
    """Each column gets its longest word, then what it needs not to wrap, then an equal share of the rest."""
    least = _longest_words(rows)
    most = [max(map(natural_width, column)) for column in zip(*rows, strict=True)]
    spare = room - sum(least) - 2 * inset * len(least)
    wanted = sum(most) - sum(least)
    granted = min(1, max(spare, 0) / wanted) if wanted else 0
    share = (spare - granted * wanted) / len(least)
    return [low + granted * (high - low) + share + 2 * inset for low, high in zip(least, most, strict=True)]
