"""Markdown with `$…$` maths, read into the documents that a phone shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from notions.formats.mathml import FormulaError
from notions.formats.maths import check_formula, formula_spans
from notions.formats.maths_pictures import draw
from notions.richtext import Alignment, Block, Cell, Document, Span, Typeset, spans_of

MAX_NESTING = 4  # lists and quotes inside one another; deeper leaves a phone no room for words
MAX_LEVELS = 40  # of the parser's own tree, which is walked by recursion
IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".webp")  # what Kivy reads without Pillow
BULLETS = "•–"

_SHORT = 2000  # characters
_REMOTE = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_TITLE_OR_QUOTE = re.compile(r"(?:#{1,6}|>) +[*_]*(\w)")
_MAY_BE_FAULTY = re.compile(r"[$\r\n]|!\[")
# Nothing in such a line can hide a dollar sign from the parser, or keep it from opening or closing a formula.
_WORDS_AND_FORMULAS = re.compile(r"(?:[^$\\`\[<\0\r]++|(?<![\w$])\$(?!\s)[^$\0\r]++(?<![\s\\])\$(?![\w$]))*+")
_STARS_OR_BLANK = re.compile(r"\*+|_{3,}")
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}


def typeset(texts: Iterable[str]) -> Typeset:
    """Documents and formula pictures for the texts, the same whatever their order.

    Raises ValueError for a text that has `text_faults`.
    """
    documents = {text: _faultless_document(text) for text in sorted(set(texts))}
    formulas = {span.formula for document in documents.values() for span in spans_of(document)}
    return Typeset(documents, {formula: draw(formula) for formula in sorted(formulas - {""})})


def images_of(text: str) -> list[str]:
    """Names of the media files that the text shows, each once, in order."""
    if "![" not in text:
        return []
    document = _Reader().document(text)
    return list(dict.fromkeys(span.image for span in spans_of(document) if span.image))


def text_faults(text: str) -> list[str]:
    """Why the text cannot be typeset; empty when it can."""
    if _is_plain(text):
        return []
    if len(text) < _SHORT and _is_phrase(text) and "![" not in text and _has_few_marks(text):
        return list(_phrase_faults(text))
    reader = _Reader()
    reader.document(text)
    return list(dict.fromkeys(reader.faults))


def parse(text: str) -> SyntaxTreeNode | None:
    """None if the formatting is nested too deep to walk."""
    tokens = _PARSER.parseInline(text.strip()) if _is_phrase(text) else _PARSER.parse(text)
    return None if _depth(tokens) > MAX_LEVELS else SyntaxTreeNode(tokens)


def _is_plain(text: str) -> bool:
    """One line with no formula, no image and too few marks to nest deeply. Most of a course is, and needs no parse."""
    return not _MAY_BE_FAULTY.search(text) and _has_few_marks(text)


def _has_few_marks(text: str) -> bool:
    return sum(map(text.count, "*_[")) < MAX_LEVELS // 2


@lru_cache(maxsize=4096)
def _phrase_faults(text: str) -> tuple[str, ...]:
    """Only its formulas can be at fault, and finding them takes no tree."""
    faults = []
    for latex in _formulas_in(text):
        try:
            check_formula(latex)
        except FormulaError as error:
            faults.append(str(error))
    return tuple(dict.fromkeys(faults))


def _formulas_in(phrase: str) -> list[str]:
    if _WORDS_AND_FORMULAS.fullmatch(phrase):
        return phrase.split("$")[1::2]
    tokens = (token for line in _PARSER.parseInline(phrase.strip()) for token in line.children or ())
    return [token.content for token in tokens if token.type.startswith("math_inline")]


def _faultless_document(text: str) -> Document:
    reader = _Reader()
    document = reader.document(text)
    if reader.faults:
        raise ValueError("; ".join(dict.fromkeys(reader.faults)))
    return document


@dataclass
class _Reader:
    """Walks the parser's tree, and notes each fault in place of stopping at the first."""

    faults: list[str] = field(default_factory=list)

    def document(self, text: str) -> Document:
        if (tree := parse(text)) is None:
            self.faults.append(f"the formatting is nested more than {MAX_LEVELS} deep: simplify it")
            return Document()
        return Document(tuple(self.blocks(tree, Block())))

    def blocks(self, node: SyntaxTreeNode, place: Block) -> Iterator[Block]:
        """The blocks under `node`; `place` carries the depth of the lists and quotes around it."""
        if place.indent + place.quote > MAX_NESTING:
            self.faults.append(f"lists and quotes are nested more than {MAX_NESTING} deep: flatten them")
            return
        match node.type:
            case "inline":
                yield from self.paragraph(node, place)
            case "heading":
                yield replace(place, kind="heading", level=int(node.tag[1]), spans=self.line(node.children))
            case "bullet_list" | "ordered_list":
                yield from self.items(node, replace(place, indent=place.indent + 1))
            case "fence" | "code_block":
                code = Span(node.content.rstrip("\n").expandtabs(4), code=True)
                yield replace(place, kind="code", spans=(code,))
            case "math_block":
                yield self.display(node, place)
            case "table":
                rows = (row for section in node.children for row in section.children)
                yield replace(place, kind="table", rows=tuple(self.cells(row) for row in rows))
            case "hr":
                yield replace(place, kind="rule")
            case _:
                inside = replace(place, quote=place.quote + (node.type == "blockquote"))
                for child in node.children:
                    yield from self.blocks(child, inside)

    def paragraph(self, inline: SyntaxTreeNode, place: Block) -> Iterator[Block]:
        """A paragraph, cut in pieces around any `$$…$$` written inside it."""
        for is_display, nodes in groupby(inline.children, lambda node: node.type == "math_inline_double"):
            if is_display:
                yield from (self.display(node, place) for node in nodes)
            elif spans := self.line(nodes):
                yield replace(place, spans=spans)

    def display(self, node: SyntaxTreeNode, place: Block) -> Block:
        return replace(place, kind="maths", spans=_merged(self.formula(node.content)))

    def items(self, node: SyntaxTreeNode, place: Block) -> Iterator[Block]:
        bullet = BULLETS[(place.indent - 1) % len(BULLETS)]
        for number, item in enumerate(node.children, start=int(node.attrs.get("start", 1))):
            blocks = list(self.blocks(item, place))
            opens_with_text = blocks and replace(blocks[0], spans=()) == place
            first = blocks.pop(0) if opens_with_text else place
            yield replace(first, kind="item", marker=f"{number}." if node.type == "ordered_list" else bullet)
            yield from blocks

    def cells(self, row: SyntaxTreeNode) -> tuple[Cell, ...]:
        return tuple(
            Cell(self.line(cell.children), _ALIGNMENTS.get(cell.attrs.get("style"), "left")) for cell in row.children
        )

    def line(self, nodes: Iterable[SyntaxTreeNode]) -> tuple[Span, ...]:
        return _trimmed(_merged(span for node in nodes for span in self.spans(node, Span(""))))

    def spans(self, node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
        match node.type:
            case "text" | "text_special":
                yield replace(style, text=node.content.replace("\t", " "))
            case "softbreak":
                yield replace(style, text=" ")
            case "hardbreak":
                yield replace(style, text="\n")
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "math_inline" | "math_inline_double":
                for span in self.formula(node.content):
                    yield replace(span, bold=True) if style.bold else span
            case "image":
                yield from self.image(node)
            case _:
                bold, italic = style.bold or node.type == "strong", style.italic or node.type == "em"
                for child in node.children:
                    yield from self.spans(child, replace(style, bold=bold, italic=italic))

    def formula(self, latex: str) -> tuple[Span, ...]:
        try:
            return formula_spans(latex)
        except FormulaError as error:
            self.faults.append(str(error))
            return ()

    def image(self, node: SyntaxTreeNode) -> Iterator[Span]:
        address = unquote(str(node.attrs["src"]))
        path = PurePosixPath(address)
        folders = path.parts[:-1]
        if _REMOTE.match(address):
            self.faults.append(
                f"the image {address[:80]} is not part of the course, so it would not show offline: "
                "put the file in the media folder"
            )
        elif path.name in ("", "..") or "\\" in address or folders not in ((), ("media",), ("..", "media")):
            self.faults.append(f'the image "{address}" is not in the media folder: write media/NAME.png')
        elif path.suffix.lower() not in IMAGE_TYPES:
            self.faults.append(f'the image "{address}" would not show on a phone: save it as PNG or JPEG')
        else:
            yield Span(node.content, image=path.name)


def _is_phrase(text: str) -> bool:
    """One line, such as the choice "1." or "> 5", is no list or quote unless a capital says so."""
    line = text.strip()
    opening = _TITLE_OR_QUOTE.match(line)
    return "\n" not in line and not (opening and opening[1].isupper())


def _depth(tokens: list[Token]) -> int:
    return max((token.level + 1 + _depth(token.children or []) for token in tokens), default=0)


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Neighbours in one style as one span."""
    merged: list[Span] = []
    for span in spans:
        if span.formula or span.image:
            merged.append(span)
        elif merged and replace(merged[-1], text=span.text) == span:
            merged[-1] = replace(span, text=merged[-1].text + span.text)
        elif span.text:
            merged.append(span)
    return tuple(merged)


def _trimmed(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    if not spans:
        return ()
    line = list(spans)
    line[0] = replace(line[0], text=line[0].text.lstrip(" \n"))
    line[-1] = replace(line[-1], text=line[-1].text.rstrip(" \n"))
    return _merged(line)


def _literal_signs(state: StateInline, silent: bool) -> bool:
    """Keep the stars of 2*3*4 and a blank such as ___ from being read as emphasis."""
    run = _STARS_OR_BLANK.match(state.src, state.pos, state.posMax)
    if not run or (run[0][0] == "*" and not _is_product(state, run)):
        return False
    if not silent:
        state.pending += run[0]
    state.pos = run.end()
    return True


def _is_product(state: StateInline, stars: re.Match[str]) -> bool:
    before, after = state.src[: stars.start()][-1:], state.src[stars.end() :][:1]
    if before.isdigit() and after.isdigit():
        return True
    between_operands = (before.isalnum() or before == ")") and (after.isalnum() or after == "(")
    # The second star of "*n*th" closes emphasis.
    inside_emphasis = sum(mark.open - mark.close for mark in state.delimiters) > 0
    return stars[0] == "*" and between_operands and not inside_emphasis


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("js-default", {"html": False})
        # A reference would swallow a line such as "[a]: the first term".
        self.disable(["reference", "strikethrough"])
        # Without spaces inside the dollars or digits outside them, "$5 and $10" stays text.
        self.use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            allow_labels=False,
            allow_blank_lines=False,
        )
        self.inline.ruler.before("emphasis", "literal_signs", _literal_signs)

    def validateLink(self, url: str) -> bool:
        """No link is ever followed, and an image at any address must reach the check that refuses it."""
        return True


_PARSER = _Parser()
