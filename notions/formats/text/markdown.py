"""Markdown with `$…$` maths, read into the documents that a phone shows."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby
from pathlib import PurePosixPath
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from notions.course.content import Course
from notions.course.richtext import Alignment, Block, Cell, Document, Script, Span, Typeset, spans_of
from notions.formats.media import IMAGE_TYPES, kept_name, names_a_sound
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.markdown_parser import MAX_LEVELS, formulas_in, is_phrase, parse
from notions.formats.text.maths import check_formula, formula_spans
from notions.formats.text.maths_pictures import draw

MAX_NESTING = 4  # lists and quotes inside one another; deeper leaves a phone no room for words
BULLETS = "•–"

_SHORT = 2000  # characters
REMOTE = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)  # C: is a drive
_MAY_BE_FAULTY = re.compile(r"[$\r\n]|!\[")
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}


def typeset(texts: Iterable[str]) -> Typeset:
    """Documents and formula pictures for the texts, the same whatever their order.

    Raises ValueError for a text that has `text_faults`.
    """
    documents = {text: _faultless_document(text) for text in sorted(set(texts))}
    formulas = {span.formula for document in documents.values() for span in spans_of(document)}
    return Typeset(documents, {formula: draw(formula) for formula in sorted(formulas - {""})})


def images_of(text: str) -> list[str]:
    """Names of the media files that the text shows or plays, each once, in order."""
    if "![" not in text:
        return []
    return list(dict.fromkeys(span.media for span in spans_of(_read(text)[0]) if span.media))


def images_in(texts: Iterable[str]) -> set[str]:
    return {name for text in texts for name in images_of(text)}


def media_shown(course: Course) -> set[str]:
    texts = [text for question in course.questions for text in question.texts_of_variants]
    return images_in(texts + [text for reading in course.readings.values() for text in reading.texts])


def text_faults(text: str) -> list[str]:
    """Why the text cannot be typeset; empty when it can."""
    if _is_plain(text):
        return []
    if len(text) < _SHORT and is_phrase(text) and "![" not in text and _has_few_marks(text):
        return list(_phrase_faults(text))
    return list(_read(text)[1])


def _is_plain(text: str) -> bool:
    """One line with no formula, no image and too few marks to nest deeply. Most of a course is, and needs no parse."""
    return not _MAY_BE_FAULTY.search(text) and _has_few_marks(text)


def _has_few_marks(text: str) -> bool:
    return sum(map(text.count, "*_[")) < MAX_LEVELS // 2


@lru_cache(maxsize=4096)
def _phrase_faults(text: str) -> tuple[str, ...]:
    """In a one-line text only formulas can be faulty, and finding them needs no tree."""
    faults = []
    for latex in formulas_in(text):
        try:
            check_formula(latex)
        except FormulaError as error:
            faults.append(str(error))
    return tuple(dict.fromkeys(faults))


def _faultless_document(text: str) -> Document:
    document, faults = _read(text)
    if faults:
        raise ValueError("; ".join(faults))
    return document


def _read(text: str) -> tuple[Document, tuple[str, ...]]:
    """The text's document and faults. Short texts are cached, since choices repeat."""
    return (_remembered if len(text) < _SHORT else _walked)(text)


def _walked(text: str) -> tuple[Document, tuple[str, ...]]:
    reader = _Reader()
    return reader.document(text), tuple(dict.fromkeys(reader.faults))


_remembered = lru_cache(maxsize=1024)(_walked)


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
                yield Span(node.content.replace("\t", " "), style.bold, style.italic)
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
        folders, name = path.parts[:-1], kept_name(path.name)
        kind = "recording" if names_a_sound(name) else "image"
        if REMOTE.match(address):
            self.faults.append(
                f"the {kind} {address[:80]} is not part of the course, so it would not show offline: "
                "put the file in the media folder"
            )
        elif path.name in ("", "..") or "\\" in address or folders not in ((), ("media",), ("..", "media")):
            self.faults.append(f'the {kind} "{address}" is not in the media folder: write media/NAME{path.suffix}')
        elif names_a_sound(name):
            yield Span(node.content, sound=name)
        elif name.lower().endswith(IMAGE_TYPES):
            yield Span(node.content, image=name)
        else:
            self.faults.append(
                f'the file "{address}" would not show on a phone: save it as PNG or JPEG, or a recording as MP3'
            )


def _merged(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Joins neighbouring spans of the same style."""
    merged: list[Span] = []
    for style, run in groupby((span for span in spans if span.text or span.formula or span.media), _style):
        alike = list(run)
        merged += [Span("".join(span.text for span in alike), *style)] if style and len(alike) > 1 else alike
    return tuple(merged)


def _style(span: Span) -> tuple[bool, bool, bool, Script] | None:
    return None if span.formula or span.media else (span.bold, span.italic, span.code, span.script)


def _trimmed(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    if not spans or (spans[0].text[:1] not in " \n" and spans[-1].text[-1:] not in " \n"):
        return spans
    line = list(spans)
    line[0] = replace(line[0], text=line[0].text.lstrip(" \n"))
    line[-1] = replace(line[-1], text=line[-1].text.rstrip(" \n"))
    return _merged(line)
