"""The texts and images of a QTI 1.2 item, as Markdown."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from xml.etree.ElementTree import Element

from notions.errors import Refused
from notions.formats.banks.checking import BLANK
from notions.formats.banks.from_html import to_markdown
from notions.formats.banks.from_text import from_text
from notions.formats.banks.pictures import Images
from notions.formats.banks.qti.item import inner_html, value_of

RESPONSES = ("response_lid", "response_str", "response_num", "response_grp", "response_xy", "response_extension")
_NOT_STEM = (*RESPONSES, "altmaterial", "qticomment")
_PARAGRAPHS = ("flow", "material")
_TAGGED = re.compile(r"</(?:p|div|span|b|i|em|strong|su[bp])>|<img [^<>]*src=|<br ?/?>")


def markdown_of(parts: Sequence[Element], images: Images) -> str:
    if len(parts) == 1 and _is_plain(parts[0]):
        return from_text(parts[0].text or "")
    return to_markdown("".join(map(_html, parts)), images)


def materials(holder: Element, inside: Element | None = None) -> Iterator[Element]:
    """Texts and images in order, leaving out those of choices, and of any response but the one to look `inside`."""
    for child in holder:
        if child.tag in ("mattext", "matemtext", "mat_formattedtext", "matimage", "matbreak"):
            yield child
        elif child.tag == "mataudio":
            if child.get("uri") or value_of(child):
                yield child
        elif child.tag in ("matvideo", "matapplet", "matapplication"):
            if child.get("uri") or value_of(child):
                raise Refused("it holds a video or a program, which Cinq cannot show.")
        elif child.tag in ("matref", "material_ref"):
            raise Refused("part of its text is kept elsewhere in the file, which cannot be followed.")
        elif child.tag == "response_label":
            # A label among the words of a fill-in is where the answer goes.
            if holder.tag == "render_fib" and holder.find("material") is not None:
                yield _text(f" {BLANK} ")
        elif child is inside or child.tag not in _NOT_STEM:
            if child.tag in _PARAGRAPHS and holder.tag in ("presentation", "flow") and child is not holder[0]:
                yield Element("paragraph")
            yield from materials(child, inside)


def _text(words: str) -> Element:
    element = Element("mattext")
    element.text = words
    return element


def _is_plain(part: Element) -> bool:
    """Whether it is plain text. That is QTI's default, but some programs leave the type off HTML."""
    if part.tag != "mattext" or len(part):
        return False
    kind = part.get("texttype")
    return "html" not in kind.lower() if kind else not _TAGGED.search(part.text or "")


def _html(part: Element) -> str:
    if part.tag in ("matimage", "mataudio"):
        address = part.get("uri") or f"data:;base64,{value_of(part)}"
        if part.tag == "mataudio":
            return f'<audio src="{escape(address)}"></audio>'
        return f'<img src="{escape(address)}" alt="{escape(part.get("label", ""))}">'
    if part.tag in ("matbreak", "paragraph"):
        return "<br>" if part.tag == "matbreak" else "<p></p>"
    if part.tag == "matemtext":
        return f"<em>{inner_html(part)}</em>"
    if _is_plain(part):
        return escape(part.text or "").replace("\n", "<br>")
    return inner_html(part) if len(part) else part.text or ""
