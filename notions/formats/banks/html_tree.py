"""Cleaned HTML as a tree, and its tables as grids."""

import re
from html import unescape
from xml.etree.ElementTree import Element, TreeBuilder

from notions.errors import Refused

VOID = {"br", "hr", "img", "embed", "source"}
_DEEPEST = 60
_CLEAN_TAG = re.compile(r'<(/?)([\w-]+)((?: [\w-]+="[^"]*")*)>|([^<]+)')


def tree_of(clean: str) -> Element:
    """The cleaner closes every tag and quotes every attribute, so its output needs no HTML parser."""
    builder, depth = TreeBuilder(), 0
    builder.start("div", {})
    for closing, tag, attributes, text in _CLEAN_TAG.findall(clean):
        if text:
            builder.data(unescape(text))
            continue
        if not closing:
            builder.start(tag, {name: unescape(value) for name, value in re.findall(r' (\S+?)="([^"]*)"', attributes)})
            depth += 1
        if closing or tag in VOID:
            builder.end(tag)
            depth -= 1
        if depth > _DEEPEST:
            raise Refused(f"its HTML is nested more than {_DEEPEST} deep.")
    return builder.end("div")


def cell_grid(rows: list[Element]) -> dict[tuple[int, int], Element | None]:
    """By row and column. A merged cell leaves the places that it covers empty, so that columns stay in line."""
    grid: dict[tuple[int, int], Element | None] = {}
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while (top, left) in grid:
                left += 1
            down, across = range(number_of(cell, "rowspan", 30)), range(number_of(cell, "colspan", 30))
            grid |= {(top + y, left + x): None for y in down for x in across} | {(top, left): cell}
            if left > 100:
                raise Refused("its table has more than 100 columns.")
    return grid


def number_of(node: Element, attribute: str, most: int) -> int:
    written = node.get(attribute, "")
    return min(int(written), most) if re.fullmatch("[1-9][0-9]{0,6}", written) else 1
