"""A program that turns a PDF into HTML. A PDF has no headings, so larger type is taken for one."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from io import BytesIO
from itertools import groupby
from unicodedata import normalize

import pypdfium2
from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTCurve, LTFigure, LTPage, LTTextBox, LTTextLine

from notions.errors import Refused
from notions.formats.child_process import answer

_MOST_PAGES = 300
_LARGER = 1.12  # than the usual type
_SMALLER = 0.85
_MARGIN = 0.08  # of a page's height
_SMALLEST_FIGURE = 30  # points
_FIGURE_PIXELS = 1200
_BULLET = re.compile(r"[•◦▪●\uf0b7*–-]\s+|[•◦▪●\uf0b7]")
_ENDS = (".", ":", "?", "!")
_CAVEAT = "A PDF keeps no formulas or tables as such, so check them in the lessons. A Word file reads better."
Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass
class _Block:
    html: str
    size: float = 0.0  # of its type; 0 for a figure
    in_margin: bool = False


def _html(data: bytes) -> tuple[str, list[str]]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        raise Refused("is locked with a password." if "password" in str(error) else "is damaged.") from None
    if len(document) > _MOST_PAGES:
        raise Refused(f"has more than {_MOST_PAGES} pages. Split it.")
    laid_out = extract_pages(BytesIO(data), laparams=LAParams())
    pages = [list(_blocks(page, drawn)) for page, drawn in zip(laid_out, document, strict=False)]
    running = Counter(_unnumbered(each) for page in pages for each in page if each.in_margin)
    blocks = [b for page in pages for b in page if not b.in_margin or (_unnumbered(b) and running[_unnumbered(b)] < 2)]
    sizes: Counter[float] = Counter()
    for block in blocks:
        sizes[block.size] += (
            len(block.html) * bool(block.size) * (not block.in_margin or all(b.in_margin for b in blocks))
        )
    if not sizes.total():
        raise Refused("holds pictures of pages, and no text. Run it through text recognition, or use the original.")
    usual = min((size for size in sizes if size), key=lambda size: (-sizes[size], size))
    blocks = [block for block in blocks if not (block.in_margin and block.size < usual)]  # a printer's date or address
    levels = {
        size: min(n, 6) for n, size in enumerate(sorted((s for s in sizes if s >= _LARGER * usual), reverse=True), 1)
    }
    html = "".join(_tagged(block, levels.get(block.size, 0)) for block in blocks).replace("</ul><ul>", "")
    return html, [_CAVEAT]


def _tagged(block: _Block, level: int) -> str:
    if level and len(block.html) < 200:
        return f"<h{level}>{block.html}</h{level}>"
    return (
        f"<ul><li>{block.html[found.end() :]}</li></ul>"
        if (found := _BULLET.match(block.html))
        else f"<p>{block.html}</p>"
    )


def _unnumbered(block: _Block) -> str:
    return re.sub(r"<[^<>]*>|[\d\W]", "", block.html)


def _blocks(page: LTPage, drawn: pypdfium2.PdfPage) -> Iterator[_Block]:
    figures = _figures(page)
    waiting = sorted(figures, key=lambda box: box[3])
    for box in (each for each in page if isinstance(each, LTTextBox)):
        while waiting and waiting[-1][1] >= box.y1:
            yield _picture(page, drawn, waiting.pop())
        lines = [each for each in box if each.get_text().strip() and not any(_meet(f, each.bbox, -2) for f in figures)]
        in_margin = box.y1 < _MARGIN * page.height or box.y0 > (1 - _MARGIN) * page.height
        for size, alike in groupby(lines, _size):
            yield from (_Block(html, size, in_margin) for html in _paragraphs(list(alike), box.x1))
    yield from (_picture(page, drawn, box) for box in reversed(waiting))


def _size(line: LTTextLine) -> float:
    return Counter(round(2 * each.size) / 2 for each in line if isinstance(each, LTChar)).most_common(1)[0][0]


def _paragraphs(lines: list[LTTextLine], right: float) -> list[str]:
    """A line goes on from the one before, unless it has a bullet or that one ended a sentence early."""
    paragraphs: list[str] = []
    for before, line in zip([None, *lines], lines, strict=False):
        html = _words(line)
        ended = before is None or (before.get_text().strip().endswith(_ENDS) and before.x1 < right - 4 * _size(line))
        if ended or _BULLET.match(html):
            paragraphs.append(html)
        else:
            paragraphs[-1] = (paragraphs[-1] + " " * (not paragraphs[-1].endswith("-")) + html).replace("</b> <b>", " ")
    return paragraphs


def _words(line: LTTextLine) -> str:
    size, tag, runs = _size(line), "", []
    base = Counter(round(each.matrix[5]) for each in line if isinstance(each, LTChar)).most_common(1)[0][0]
    for each in line:
        if isinstance(each, LTChar) and each.get_text().strip():
            shift = each.matrix[5] - base if each.size < _SMALLER * size else 0
            tag = (
                "sup"
                if shift > 1
                else "sub"
                if shift < -1
                else "b"
                if re.search("(?i)bold|CMBX", each.fontname)
                else ""
            )
        text = each.get_text() if isinstance(each, LTChar) else " "
        runs.append((tag, normalize("NFKC", text) if "ﬀ" <= text <= "ﬆ" else re.sub(r"\(cid:\d+\)", "\ufffd", text)))
    html = ""
    for tag, run in groupby(runs, lambda each: each[0]):
        text = escape("".join(letter for _, letter in run))
        html += f"<{tag}>{text.rstrip()}</{tag}>{' ' * text.endswith(' ')}" if tag else text
    return html.strip()


def _figures(page: LTPage) -> list[Box]:
    """Images, and drawings of several strokes, such as a graph or a ruled table. A frame around words is none."""
    groups: list[tuple[Box, int]] = []
    for each in page:
        if isinstance(each, LTFigure | LTCurve) and each.width * each.height < 0.8 * page.width * page.height:
            box, weight = each.bbox, 5 if isinstance(each, LTFigure) else 1
            for other, its in [group for group in groups if _meet(group[0], box, 4)]:
                groups.remove((other, its))
                box = min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3])
                weight += its
            groups.append((box, weight))
    return [box for box, weight in groups if weight >= 5 and min(box[2] - box[0], box[3] - box[1]) >= _SMALLEST_FIGURE]


def _meet(one: Box, other: Box, gap: float) -> bool:
    return one[0] - gap < other[2] and other[0] - gap < one[2] and one[1] - gap < other[3] and other[1] - gap < one[3]


def _picture(page: LTPage, drawn: pypdfium2.PdfPage, box: Box) -> _Block:
    crop = [max(each - 2, 0) for each in (box[0], box[1], page.width - box[2], page.height - box[3])]
    scale = min(2, _FIGURE_PIXELS / max(box[2] - box[0], box[3] - box[1]))
    drawn.render(scale=scale, crop=crop).to_pil().save(png := BytesIO(), "PNG")
    return _Block(f'<img src="data:image/png;base64,{b64encode(png.getvalue()).decode()}">')


if __name__ == "__main__":
    answer(_html)
