"""A program that turns a Word document into HTML, by mammoth, and says what was lost."""

from io import BytesIO
from xml.etree.ElementTree import Element, SubElement, fromstring, tostring
from zipfile import ZipFile

import mammoth

from notions.formats.banks.documents.equations import MATH, latex
from notions.formats.child_process import answer

_BODY = "word/document.xml"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = "p[style-name='Title'] => h1:fresh\nu => u"
_DRAWN = (b"/drawingml/2006/chart", b"/drawingml/2006/diagram", b"OLEObject")


def _html(data: bytes) -> tuple[str, list[str]]:
    with ZipFile(BytesIO(data)) as source, ZipFile(copy := BytesIO(), "w") as changed:
        body = source.read(_BODY)
        for name in source.namelist():
            changed.writestr(name, _with_latex(body) if name == _BODY and b"oMath" in body else source.read(name))
    lost = ["Charts, SmartArt and embedded objects are left out. Paste them as pictures."] * any(
        each in body for each in _DRAWN
    )
    return mammoth.convert_to_html(copy, style_map=_STYLES, external_file_access=False).value, lost


def _with_latex(body: bytes) -> bytes:
    """mammoth passes over equations, so each becomes a run of text."""
    root = fromstring(body)
    for parent in list(root.iter()):
        for place, child in enumerate(parent):
            if child.tag in (f"{MATH}oMath", f"{MATH}oMathPara"):
                parent[place] = run = Element(f"{_WORD}r")
                SubElement(run, f"{_WORD}t").text = rf"\({latex(child)}\)"
    return bytes(tostring(root, "utf-8"))


if __name__ == "__main__":
    answer(_html)
