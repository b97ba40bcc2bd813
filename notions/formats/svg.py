"""An SVG drawn as a PNG. No client is ever sent the SVG, and nothing that it names is opened or fetched."""

import re
import subprocess
import sys
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from notions.errors import Refused
from notions.formats import svg_process
from notions.formats.files import MB
from notions.formats.text.glyphs import kivy_font

LARGEST_SVG = 2 * MB
LONGEST_DRAWING = 10  # seconds

_LONGEST_SIDE = 1600  # pixels
_LARGEST_SYMBOL = 64  # pixels; it stands in a line of text, where it must keep its size
_SVG = "{http://www.w3.org/2000/svg}"
_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?=<).*?<(?:\w+:)?svg[\s>]", re.DOTALL)
_PHOTO = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,", re.IGNORECASE)
_FONTS = ("Roboto-Regular", "Roboto-Bold", "Roboto-Italic", "Roboto-BoldItalic", "DejaVuSans")


def is_svg(data: bytes) -> bool:
    return bool(_START.match(data[:4096]))


def as_png(name: str, data: bytes) -> bytes:
    """Raises `Refused`."""
    if len(data) > LARGEST_SVG:
        raise Refused(f"the image “{name}” is over the limit of {LARGEST_SVG // MB} MB for an SVG. Save it as PNG.")
    try:
        root = fromstring(data)
        _check_whole(name, root)
        checked: bytes = tostring(root, "utf-8")  # so the renderer reads just what was checked, with no DOCTYPE
    except DefusedXmlException as error:
        raise Refused(f"the image “{name}” declares XML entities. Save it as plain SVG, or as PNG.") from error
    except (ParseError, LookupError, ValueError, RecursionError) as error:
        raise Refused(f"the image “{name}” is not a whole SVG file.") from error
    command = [sys.executable, "-P", svg_process.__file__, str(_side(root)), *map(str, map(kivy_font, _FONTS))]
    try:
        return subprocess.run(command, input=checked, capture_output=True, check=True, timeout=LONGEST_DRAWING).stdout
    except subprocess.SubprocessError as error:
        raise Refused(f"the image “{name}” is damaged, or too intricate to draw. Save it as PNG.") from error


def _check_whole(name: str, root: Element) -> None:
    """Refuses an image that would lack a part. The renderer would open any file that an `href` names."""
    for element in root.iter():
        element.tag = element.tag if element.tag.startswith("{") else _SVG + element.tag  # as it stands in HTML
    for element in root.iter():
        if element.tag != f"{_SVG}switch" and element.find(f"{_SVG}foreignObject") is not None:
            raise Refused(f"the image “{name}” holds HTML, which cannot be drawn. Save it as PNG.")
        is_a_picture = element.tag.endswith("}image")  # for which even #a is a file's name
        for attribute, address in element.items():
            if attribute.endswith("href") and element.tag != f"{_SVG}a" and not _PHOTO.match(address):
                is_a_part = address.startswith("#") and not is_a_picture and not element.tag.endswith("}feImage")
                if not is_a_part:
                    raise Refused(f"the image “{name}” needs another file, which is never opened. Save it as PNG.")


def _side(root: Element) -> int:
    """Twice its own size, so that it stays sharp when enlarged."""
    sizes = [re.fullmatch(r"(\d{1,6})(?:\.\d*)?(?:px)?", root.get(side, "")) for side in ("width", "height")]
    own = max((int(size[1]) for size in sizes if size), default=0) or _LONGEST_SIDE
    return own if own <= _LARGEST_SYMBOL else min(2 * own, _LONGEST_SIDE)
