"""A typeset document as HTML, for a browser that has no Markdown parser. Its formulas are the phone's pictures."""

from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape

from mobile_app.screens.blocks import Passage
from notions.course.media_html import image_html, sound_html
from notions.course.richtext import Block, Span
from notions.errors import Refused
from notions.language import spoken

_DEEPEST = 4  # of lists and quotes: the stylesheet has a rule for each depth


def document_html(passage: Passage) -> str:
    """One plain paragraph gives no element, so it may stand in a label."""
    return _document(passage, spoken())


@lru_cache(maxsize=64)
def _document(passage: Passage, _language: str) -> str:
    blocks = passage.release.text(passage.chapter).typeset.documents[passage.source].blocks
    if len(blocks) == 1 and blocks[0] == Block(spans=blocks[0].spans):
        return _spans(passage, blocks[0].spans)
    return "".join(_block(passage, block) for block in blocks)


def _block(passage: Passage, block: Block) -> str:
    words = _spans(passage, block.spans)
    classes = f"{block.kind} indent-{min(block.indent, _DEEPEST)}" + " quoted" * bool(block.quote)
    match block.kind:
        case "rule":
            return "<hr>"
        case "heading":  # under the page's own title
            return f"<h{(level := min(block.level + 1, 6))}>{words}</h{level}>"
        case "code":
            return f'<pre tabindex="0" dir="ltr">{words}</pre>'
        case "item":
            return f'<p class="{classes}"><span class="marker">{escape(block.marker)}</span> {words}</p>'
        case "table":  # it may scroll sideways, so a keyboard must reach it
            rows = (
                "".join(f'<{tag} class="{cell.align}">{_spans(passage, cell.spans)}</{tag}>' for cell in row)
                for number, row in enumerate(block.rows)
                for tag in ["td" if number else "th"]
            )
            return f'<table tabindex="0">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'
    return f'<p class="{classes}">{words}</p>'


def _spans(passage: Passage, spans: Iterable[Span]) -> str:
    return "".join(_span(passage, span) for span in spans)


def _span(passage: Passage, span: Span) -> str:
    words = escape(span.text)
    if picture := passage.release.text(passage.chapter).typeset.pictures.get(span.formula):
        box = f"{picture.width:.3f} {picture.height:.3f} {picture.depth:.3f}"
        drawing = f'data-box="{box}" data-png="{_data(picture.png)}"'
        return f'<span class="drawn" role="img" aria-label="{words}" {drawing}></span>'
    if span.media:
        html_of, kind = (sound_html, "audio/mpeg") if span.sound else (image_html, "image/png")
        try:
            return html_of(_data(passage.release.media(span.media), kind), span.text)
        except (Refused, KeyError, OSError):  # it is not downloaded, and a lesson must still show
            return f"[{words}]"
    words = words.replace("\n", "<br>")
    for tag, is_on in ("code", span.code), ("em", span.italic), ("strong", span.bold), (span.script, span.script):
        words = f"<{tag}>{words}</{tag}>" if is_on else words
    return words


def _data(file: bytes, kind: str = "image/png") -> str:
    """A browser tells an image's real format from the bytes."""
    return f"data:{kind};base64,{b64encode(file).decode()}"
