"""Boxes in columns, and the lines between them. Boxes are HTML, so any script wraps; lines are SVG behind them.

A box's cell is 100 by 100 units, which the stylesheet stretches to a column's width and a row's height.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from urllib.parse import urlencode

LONG_TITLE = 45  # characters: more than two lines of a box
_CELL = 100
_MARGIN = 13  # on each side of a box, as in mapping.css
_LANES = (0, -5, 5)  # in the gap between two rows
_SWEEPS = 6
_CROWDED = 40  # boxes, beyond which each shows one link in and not two


@dataclass(frozen=True)
class MapBox:
    name: str  # unique in the drawing
    title: str
    query: Mapping[str, str | int]  # of the view that it opens; empty for none
    detail: str = ""
    look: str = ""  # classes in mapping.css
    through: str = ""  # describes its links in words, for where the lines are not drawn

    @property
    def address(self) -> str:
        return urlencode(self.query)


@dataclass(frozen=True)
class BoxColumn:
    heading: str
    boxes: Sequence[MapBox | None]  # None: an empty row
    more: str = ""  # what was left out


Links = Mapping[tuple[str, str], int]  # (the box that teaches, the box that needs) -> how many notions


@dataclass(frozen=True)
class LinkLine:
    start: str
    end: str
    path: str
    look: str


@dataclass(frozen=True)
class Drawing:
    columns: Sequence[BoxColumn]
    links: Links
    chain: bool = False  # every line joins neighbouring columns and is shown; columns are centred

    @property
    def rows(self) -> int:
        return max(len(column.boxes) for column in self.columns)

    @property
    def view_box(self) -> str:
        return f"0 0 {len(self.columns) * _CELL} {self.rows * _CELL}"

    @property
    def tall(self) -> bool:
        return any(box and box.detail and len(box.title) > LONG_TITLE for c in self.columns for box in c.boxes)

    @property
    def runs_backward(self) -> bool:
        return any(line.look == "backward" for line in self.lines)

    @cached_property
    def lines(self) -> list[LinkLine]:
        return list(self._lines())

    def _lines(self) -> Iterator[LinkLine]:
        cells = {
            box.name: (x, y + (self.rows - len(column.boxes)) / 2 * self.chain)
            for x, column in enumerate(self.columns)
            for y, box in enumerate(column.boxes)
            if box
        }
        main = set(self.links) if self.chain else _main_links(self.links, cells)
        for start, end in self.links:
            look = "backward" if cells[start][0] > cells[end][0] else "main" if (start, end) in main else "minor"
            yield LinkLine(start, end, _path(*cells[start], *cells[end]), look)


def untangled(columns: Sequence[BoxColumn], links: Links) -> list[BoxColumn]:
    """Moves each box toward the mean row of those that it is linked to (the barycentre rule)."""
    neighbours: dict[str, list[str]] = defaultdict(list)
    for (start, end), count in links.items():
        neighbours[start] += [end] * count
        neighbours[end] += [start] * count
    boxes = [[box for box in column.boxes if box] for column in columns]
    height = max(map(len, boxes))
    rows = {box.name: int((n + 0.5) * height / len(some)) for some in boxes for n, box in enumerate(some)}
    for some in (boxes[1:] + boxes[-2::-1]) * _SWEEPS:
        wanted = {box.name: fmean(rows[name] for name in neighbours[box.name] or [box.name]) for box in some}
        names = sorted(wanted, key=wanted.__getitem__)
        rows |= zip(names, _nearest_rows([wanted[name] for name in names], height), strict=True)
    used, placed = sorted(set(rows.values())), [{rows[box.name]: box for box in some} for some in boxes]
    return [replace(c, boxes=[at.get(row) for row in used]) for c, at in zip(columns, placed, strict=True)]


def _nearest_rows(wanted: Sequence[float], height: int) -> list[int]:
    """Gives each box its own row near the wanted one, in the same order. Colliding boxes centre on their mean."""
    blocks: list[list[float]] = []  # of the empty rows that each box wants above it
    for above, row in enumerate(wanted):
        blocks.append([row - above])
        while len(blocks) > 1 and fmean(blocks[-2]) > fmean(blocks[-1]):
            blocks[-2:] = [blocks[-2] + blocks[-1]]
    empty = [min(max(round(fmean(block)), 0), height - len(wanted)) for block in blocks for _ in block]
    return [above + rows for above, rows in enumerate(empty)]


def _main_links(links: Links, cells: Mapping[str, tuple[int, float]]) -> set[tuple[str, str]]:
    """Each box's strongest and nearest links in, and one link out for a box that would seem to lead nowhere."""

    def weakness(link: tuple[str, str]) -> tuple[float, float]:
        (x0, y0), (x1, y1) = cells[link[0]], cells[link[1]]
        return -links[link] / max(1, x1 - x0) ** 2, abs(y1 - y0)

    into, best_out = defaultdict(list), dict[str, tuple[str, str]]()
    for link in sorted((link for link in links if cells[link[0]][0] <= cells[link[1]][0]), key=weakness):
        into[link[1]].append(link)
        best_out.setdefault(link[0], link)
    main = {link for each in into.values() for link in each[: 1 if len(cells) > _CROWDED else 2]}
    leading = {start for start, _ in main}
    return main | {link for start, link in best_out.items() if start not in leading}


def _path(column: int, row: float, to_column: int, to_row: float) -> str:
    """A line that passes a column runs in the gap between two rows, so it never seems to touch a box on its way."""
    if column > to_column:
        return _path(to_column, to_row, column, row)
    x0, y0 = (column + 1) * _CELL - _MARGIN, (row + 0.5) * _CELL
    x1, y1 = to_column * _CELL + _MARGIN, (to_row + 0.5) * _CELL
    if column == to_column:
        bulge = x1 - min(_MARGIN + 2, 7 + 2 * abs(to_row - row))
        return f"M{x1} {y0 + 16:g}C{bulge:g} {y0 + 16:g} {bulge:g} {y1 - 16:g} {x1 - 2} {y1 - 16:g}h2"
    if to_column == column + 1:
        return f"M{x0} {y0:g}{_bend(x0, y0, x1, y1)}"
    gap = (to_row + (row >= to_row)) * _CELL + _LANES[(column + int(row)) % len(_LANES)]
    enters, leaves = x0 + 2 * _MARGIN, x1 - 2 * _MARGIN
    return f"M{x0} {y0:g}{_bend(x0, y0, enters, gap)}H{leaves}{_bend(leaves, gap, x1, y1)}"


def _bend(x0: float, y0: float, x1: float, y1: float) -> str:
    middle = (x0 + x1) / 2
    return f"C{middle:g} {y0:g} {middle:g} {y1:g} {x1:g} {y1:g}"
