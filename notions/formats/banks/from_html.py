"""HTML from other programs as Markdown. No tag survives, so nothing in it can run."""

import re
from base64 import b64encode
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from xml.etree.ElementTree import Element

import nh3

from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.css import OVERLINE, with_styles_as_tags
from notions.formats.banks.from_mathml import latex_of, literal
from notions.formats.banks.from_text import BOLD, BOLD_END, ITALIC, ITALIC_END, PIECE, Pieces, as_paragraph, is_bare
from notions.formats.banks.html_tree import VOID, cell_grid, number_of, tree_of
from notions.formats.banks.pictures import Images
from notions.formats.media import names_a_sound

_LONGEST = 200_000  # characters, not counting images
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "center", "section", "figure", "figcaption", "caption", "dl", "dt", "dd", "li"} | _HEADINGS
_STRUCTURES = {"ul", "ol", "table", "pre", "blockquote", "hr"}
_PLAYED = {"audio", "video", "iframe", "object", "embed", "applet", "svg", "canvas"}
_EMPHASES = dict.fromkeys(("b", "strong", "u"), (BOLD, BOLD_END)) | dict.fromkeys(
    ("i", "em", "var"), (ITALIC, ITALIC_END)
)
_MATHML = (
    "math semantics annotation annotation-xml mrow mi mn mo ms mtext mspace mfrac msqrt mroot msup msub msubsup munder "
    "mover munderover mfenced mtable mtr mtd mstyle mpadded menclose mphantom mmultiscripts apply"
)
_OTHERS = "a code tt kbd samp sup sub tr td th s del strike span font"
_ATTRIBUTES = (
    "src data href alt aria-label start type colspan rowspan display encoding open close separators "
    "data-equation-content style face"
)
_KEPT = {*_BLOCKS, *_STRUCTURES, *_PLAYED, *_EMPHASES, *VOID, *_MATHML.split(), *_OTHERS.split()}
_UNSHOWN = {"script", "style", "title", "noscript", "template", "xml"}
_KNOWN = {*_KEPT, *_UNSHOWN, *nh3.ALLOWED_TAGS, "html", "head", "body", "font", "big", "tfoot", "label", "main", "nobr"}
_NOT_A_TAG = re.compile(r'<(?=(\w+)>|[a-zA-Z] [^<>=/]++>|[a-zA-Z](?!(?>[^<>"]|"[^"]*+")*+>))')
_CLEANER = nh3.Cleaner(
    tags=_KEPT,
    clean_content_tags=_UNSHOWN,
    attributes={"*": set(_ATTRIBUTES.split())},
    url_schemes={"data", "http", "https", "ftp", "file", "blob"},
    link_rel=None,
)
_MARKUP = re.compile(r"[<&\0\r]")
_ONE_PARAGRAPH = re.compile(r"\s*<p(?: [^<>]*)?>([^<>]*)(?:<br ?/?>)?</p>\s*")
_LAYOUT_IN_MATHS = re.compile(r"</?(?:br|p|div|span|em|strong|font)(?: [\w-]+=[^<>]*)? ?/?>|</?[biu]>")
_TEX_SCRIPT = re.compile(r"<script type=.math/tex[^<>]*>((?>(?!</?script).)*+)</script>", re.DOTALL)
_DRAWING = re.compile(r"<svg[\s>](?>(?!</?svg).)*+</svg>", re.DOTALL)
_RECORDING = re.compile(r"\.(?:mp[34]|ogg|wav|m4a|webm|flv|swf)$", re.IGNORECASE)
_SMALL = {"sup": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻", "sub": "₀₁₂₃₄₅₆₇₈₉₊₋₋"}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv", "xvi")
_DIGITS = "0123456789+-−"


def to_markdown(html: str, images: Images) -> str:
    """Raises `Refused` if it shows something that cannot be brought along, such as a remote image or a video."""
    return _converted(html, images, None)


def to_feedback(html: str, images: Images, notes: list[str]) -> str:
    """As `to_markdown`, but what cannot be brought along is left out, with a note."""
    try:
        return _converted(html, images, notes)
    except Refused as error:
        notes.append(f"Some feedback is left out: {error}")
        return ""


def to_plain(html: str) -> str:
    """Only the words, on one line: for a name, or an answer to type."""
    html = re.sub(r"(?i)<sup>\s*([^<>]+?)\s*</sup>", _raised, html)
    return " ".join(unescape(nh3.clean(html, tags=set()) if re.search("</|/>|<br", html) else html).split())


def _raised(script: re.Match[str]) -> str:
    """10<sup>3</sup> is not 103, but 1<sup>st</sup> is 1st."""
    if re.fullmatch("st|nd|rd|th|ers?|res?|[eè]me", script[1]):
        return script[1]
    return f"^{script[1]}" if re.fullmatch(r"[-−]?\d+|\w|\d*[+-]", script[1]) else f"^({script[1]})"


def _converted(html: str, images: Images, notes: list[str] | None) -> str:
    words = simple[1] if (simple := _ONE_PARAGRAPH.fullmatch(html)) else html
    if is_bare(words):
        return words.strip()
    if len(html) > _LONGEST and len(re.sub(r"data:[^\"'>]+", "", html)) > _LONGEST:
        raise Refused(f"one of its texts is longer than {_LONGEST:,} characters.")
    if not _MARKUP.search(html):
        return _words_and_formulas(html)
    converter = _Converter(images, notes)
    html = _DRAWING.sub(_as_image, html)
    html = _TEX_SCRIPT.sub(lambda script: rf"\({script[1]}\)", html)
    html = re.sub(r"(</?)(?:m|mml):", r"\1", html)
    html = converter.pieces.without_maths(html, lambda latex: unescape(_LAYOUT_IN_MATHS.sub(" ", latex)))
    return converter.document(with_styles_as_tags(tree_of(_CLEANER.clean(_NOT_A_TAG.sub(_as_text, html)))))


@lru_cache(maxsize=256)  # choices repeat
def _words_and_formulas(html: str) -> str:
    """The fast path for text with no markup, which needs neither cleaning nor a tree."""
    pieces = Pieces()
    return pieces.put_back(as_paragraph(pieces.without_maths(html).replace("\n", " "), alone=True)).strip()


def _as_text(opening: re.Match[str]) -> str:
    """Escapes a "<" that opens no known tag, as in "x<y" or "List<String>", which the cleaner would drop."""
    return "<" if (opening[1] or "").lower() in _KNOWN else "&lt;"


class _Converter:
    def __init__(self, images: Images, notes: list[str] | None) -> None:
        self.pieces = Pieces()
        self._images = images
        self._notes = notes

    def document(self, root: Element) -> str:
        blocks = self._blocks(root)
        if len(blocks) == 1 and not blocks[0][1]:
            return self.pieces.put_back(as_paragraph(blocks[0][0], alone=True)).strip()
        return self.pieces.put_back(_joined(blocks)).strip()

    def _blocks(self, node: Element) -> list[tuple[str, bool]]:
        """Pairs (text, ready): `ready` is true for finished Markdown, and false for a paragraph still to escape."""
        blocks: list[tuple[str, bool]] = []
        line = [_spaced(node.text)]
        for child in node:
            if child.tag in _STRUCTURES:
                blocks += [*_paragraphs("".join(line)), *self._structure(child)]
                line = []
            elif child.tag in _BLOCKS or any(each.tag in _BLOCKS or each.tag in _STRUCTURES for each in child.iter()):
                self._check_shown(child)
                blocks += [*_paragraphs("".join(line)), *self._blocks(child)]
                line = []
            else:
                self._add_inline(child, line)
            line.append(_spaced(child.tail))
        return [block for block in (*blocks, *_paragraphs("".join(line))) if block[0]]

    def _structure(self, node: Element) -> list[tuple[str, bool]]:
        match node.tag:
            case "table":
                return self._table(node)
            case "pre":
                code = self._code(node).strip("\n").rstrip()
                fence = "`" * max(3, _longest_ticks(code) + 1)
                return [(f"{fence}\n{code}\n{fence}", True)] if code else []
            case "blockquote":
                return [("\n".join(f"> {line}" for line in _joined(self._blocks(node)).splitlines()), True)]
            case "hr":
                return [("---", True)]
        return self._list(node)

    def _list(self, node: Element) -> list[tuple[str, bool]]:
        items = [blocks for item in node if (blocks := self._item(item))]
        first, style = number_of(node, "start", 10**6), node.get("type", "")
        if node.tag == "ol" and style in ("a", "A", "i", "I") and first + len(items) <= len(_ROMAN):
            # Markdown only counts in digits, and the choices may speak of "II" or "b".
            marks = _ROMAN if style in "iI" else "abcdefghijklmnopqrstuvwxyz"
            marked = (mark.upper() if style.isupper() else mark for mark in marks[first - 1 :])
            return [(f"{mark}. {_joined(item)}", True) for mark, item in zip(marked, items, strict=False)]
        lines = []
        for number, item in enumerate(items, first):
            mark = f"{number}. " if node.tag == "ol" else "- "
            lines.append(mark + re.sub(r"\n(?=.)", "\n" + " " * len(mark), _joined(item)))
        return [*_paragraphs(_spaced(node.text)), ("\n".join(lines), len(lines) > 1)]

    def _item(self, item: Element) -> list[tuple[str, bool]]:
        holder = Element("div")
        holder.append(item)
        return self._blocks(holder)

    def _table(self, table: Element) -> list[tuple[str, bool]]:
        caption = [block for each in table.findall("caption") for block in self._blocks(each)]
        cells = table.findall("tr/*")
        rows = [row for row in table.findall("tr") if len(row)]
        if (len(rows) < 2 and len(cells) < 2) or any(
            c.find(f".//{t}") is not None for c in cells for t in ("table", "pre")
        ):
            return [*caption, *(block for cell in cells for block in self._blocks(cell))]  # a table used for layout
        grid = cell_grid(rows)
        width = max(column for _, column in grid) + 1
        lines = [[self._cell(grid.get((row, column))) for column in range(width)] for row in range(len(rows))]
        lines.insert(1, ["---"] * width)
        return [*caption, ("\n".join(f"| {' | '.join(line)} |" for line in lines), True)]

    def _cell(self, cell: Element | None) -> str:
        text = "" if cell is None else as_paragraph(self._inline(cell).replace("\n", " "), alone=True)
        return self.pieces.keep(self.pieces.put_back(text.replace("|", "\\|"), in_table=True)) if text else ""

    def _inline(self, node: Element) -> str:
        line = [_spaced(node.text)]
        for child in node:
            self._add_inline(child, line)
            line.append(_spaced(child.tail))
        return "".join(line)

    def _add_inline(self, node: Element, line: list[str]) -> None:
        try:
            if node.tag in ("span", "font"):  # no break between a power and the word before it
                line[-1] += _spaced(node.text)
                for child in node:
                    self._add_inline(child, line)
                    line.append(_spaced(child.tail))
            else:
                line.append(self._small(node, line) if node.tag in _SMALL else self._span(node))
        except Refused as error:
            if self._notes is None:
                raise
            self._notes.append(f"Part of the feedback is left out: {error}")

    def _span(self, node: Element) -> str:
        match node.tag:
            case "br":
                return "\n"
            case "img" | "object" if node.tag == "img" or node.get("type", "").startswith("image/"):
                return self._image(node)
            case "audio" | "a" | "object" | "embed" if address := _sound_address(node):
                words = self._inline(node) if node.tag == "a" else ""
                is_a_name = node.tag == "a" and names_a_sound(words.strip())  # which may give the answer away
                return ("" if is_a_name else f"{words} ") + self._media(address, node.get("aria-label", ""))
            case "math":
                return self.pieces.formula(latex_of(node), display=node.get("display") == "block")
            case "code" | "tt" | "kbd" | "samp":
                return "\n".join(map(self._code_span, self._code(node).split("\n")))
        self._check_shown(node)
        words = self._inline(node)
        if node.tag == OVERLINE and words.strip():
            return self.pieces.formula(rf"\overline{{{_as_latex(self.pieces.as_written(words).strip())}}}")
        if node.tag == "u" and words.strip():
            remarks.note(f"“{self.pieces.as_written(words).strip()[:40]}” was underlined, and is now bold.")
        if node.tag in _EMPHASES:
            start, end = _EMPHASES[node.tag]
            return "\n".join(start + line + end for line in words.replace(start, "").replace(end, "").split("\n"))
        if node.tag in ("s", "del", "strike"):
            return re.sub(rf"({PIECE}\d+.)|\w", lambda found: found[1] or found[0] + "\u0336", words)
        return f" {words} " if node.tag in _BLOCKS or node.tag in ("td", "th") else words

    def _check_shown(self, node: Element) -> None:
        if node.tag in _PLAYED or _RECORDING.search(node.get("href", "")):
            raise Refused("it holds a video, an embedded page, or a drawing or recording that Cinq cannot read.")

    def _image(self, node: Element) -> str:
        if latex := node.get("data-equation-content"):  # Canvas sends a formula as a remote image with its source
            return self.pieces.formula(self.pieces.as_written(latex))
        return self._media(node.get("src") or node.get("data", ""), node.get("alt", ""))

    def _media(self, address: str, words: str) -> str:
        address, words = self.pieces.as_written(address), self.pieces.as_written(words)
        return self.pieces.keep(self._images.markdown(address, words, may_wait=self._notes is None))

    def _small(self, node: Element, line: list[str]) -> str:
        """A power or an index: in Unicode's small digits, or else as a formula that takes in the word before it."""
        words = self._inline(node)
        if PIECE in words and node.find(".//img") is not None:
            return words
        if not (small := self.pieces.as_written(words).strip()):
            return words
        gap = " " if words[-1] == " " else ""
        if not small.strip(_DIGITS):
            return small.translate(str.maketrans(_DIGITS, _SMALL[node.tag])) + gap
        base = re.search(r"(?:\d+[.,])?[0-9A-Za-z]*$", line[-1][-30:])
        word = base[0] if base else ""
        line[-1] = line[-1].removesuffix(word)
        inner = small if PIECE in words else _as_latex(small)
        latex = f"{_as_latex(word) or '{}'}{'^' if node.tag == 'sup' else '_'}{{{inner.strip('$')}}}"
        return self.pieces.formula(latex) + gap

    def _code(self, node: Element) -> str:
        return self.pieces.as_written("".join(_code_parts(node))).replace("\xa0", " ")

    def _code_span(self, code: str) -> str:
        ticks = "`" * (_longest_ticks(code) + 1)
        padded = f" {code} " if "`" in code else code
        return self.pieces.keep(ticks + padded + ticks, code) if code.strip() else code


def _sound_address(node: Element) -> str:
    """Empty unless it plays a recording. Of several sources, the first in a format that is read."""
    own = [each.get("src") or each.get("href") or each.get("data", "") for each in (node, *node.findall("source"))]
    addresses = [address.partition("?")[0] for address in own if address]
    is_a_player = node.tag == "audio" or node.get("type", "").startswith("audio/")
    return next(filter(names_a_sound, addresses), addresses[0] if addresses and is_a_player else "")


def _as_image(svg: re.Match[str]) -> str:
    drawing = svg[0].replace("xlink:href", "href").replace("&nbsp;", "\xa0")  # HTML declares neither
    return f'<img src="data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}">'


def _spaced(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text) if text else ""


def _paragraphs(text: str) -> list[tuple[str, bool]]:
    return [(each, False) for each in re.split(r"\n\s*\n", text) if re.search(f"[^\\s{BOLD}-{ITALIC_END}]", each)]


def _joined(blocks: list[tuple[str, bool]]) -> str:
    return "\n\n".join(text if ready else as_paragraph(text, alone=False) for text, ready in blocks)


def _code_parts(node: Element) -> Iterator[str]:
    yield "\n" if node.tag == "br" else node.text or ""
    for child in node:
        yield from _code_parts(child)
        yield ("\n" if child.tag in _BLOCKS else "") + (child.tail or "")


def _longest_ticks(code: str) -> int:
    return max(map(len, re.findall("`+", code)), default=0)


def _as_latex(words: str) -> str:
    return re.sub(r"[^\W\d_]{2,}", r"\\text{\g<0>}", literal(words.replace("\\", "")))
