"""What an xlsx file shows beyond its cells' values: pasted pictures, and formats such as 50%, 3/4 or 2.50."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path
from posixpath import basename
from xml.etree.ElementTree import Element

from notions.formats.archive import Archive, beside
from notions.formats.banks.xml_tree import LARGEST_XML, parse_xml
from notions.formats.tables.workbook import Worksheet, cell_text

Pictures = dict[int, list[tuple[int, str]]]  # by row from 1: the column from 0, and the member of the archive

_BOOK = "xl/workbook.xml"
_BUILT_IN = {"2": "0.00", "9": "0%", "10": "0.00%", "12": "# ?/?", "13": "# ??/??"}
_DECIMALS = re.compile(r"(?P<before>[$€£]? ?)(?:#,##)?(?P<whole>0+)(?:\.(?P<places>0{1,15}))?(?P<after> ?[%$€£]?)")
_FRACTION = re.compile(r"(?P<mixed>[#0] +)?[?#0]+/(?:(?P<digits>[?#]{1,5})|(?P<under>[1-9]\d{0,4}))")
_DRESSING = re.compile(r'_.|\*.|["\\]|\[\$([^]-]*)[^]]*]')
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")


class Xlsx:
    """Finds nothing in a workbook of another format."""

    def __init__(self, archive: Archive, path: Path) -> None:
        self._archive, self._path = archive, path
        links = self._links(_BOOK)
        self._sheets = {sheet.get("name"): links.get(_link(sheet), "") for sheet in self._part(_BOOK).iter("sheet")}
        styles = self._part("xl/styles.xml")
        codes = _BUILT_IN | {code.get("numFmtId", ""): code.get("formatCode", "") for code in styles.iter("numFmt")}
        used = (codes.get(style.get("numFmtId", ""), "")[:100] for style in styles.iterfind("cellXfs/xf"))
        bare = (_DRESSING.sub(r"\1", code.partition(";")[0]).strip() for code in used)
        forms = (_DECIMALS.fullmatch(code) or _FRACTION.fullmatch(code) for code in bare)
        self._formats = {str(style): form for style, form in enumerate(forms) if form}

    def pictures(self, sheet: Worksheet) -> Pictures:
        found: Pictures = defaultdict(list)
        for drawing in self._links(self._sheets.get(sheet.name, ""), "/drawing").values():
            links = self._links(drawing)
            for anchor in self._part(drawing):
                row, column = (anchor.findtext(f"from/{axis}", "")[:8] for axis in ("row", "col"))
                if row.isdecimal() and column.isdecimal():
                    found[int(row) + 1] += [(int(column), links.get(_link(blip), "")) for blip in anchor.iter("blip")]
        return found

    def shown_numbers(self, sheet: Worksheet) -> Iterator[tuple[int, int, str]]:
        """The row from 1, the column from 0, and the text that the author sees there."""
        for cell in self._part(self._sheets.get(sheet.name, "")).iter("c") if self._formats else ():
            if (form := self._formats.get(cell.get("s", "0"))) and (address := _ADDRESS.fullmatch(cell.get("r", ""))):
                row = int(address[2])
                column = sum((ord(letter) - 64) * 26**n for n, letter in enumerate(reversed(address[1]))) - 1
                inside = 0 < row <= len(sheet.rows) and column < len(sheet.rows[0])
                if inside and isinstance(value := sheet.rows[row - 1][column], float) and abs(value) < 1e10:
                    yield row, column, "-" * (value < 0) + _shown(Decimal(cell_text(abs(value))), form)

    def _part(self, name: str) -> Element:
        if name not in self._archive:
            return Element("missing")
        return parse_xml(self._archive.read(name, LARGEST_XML), f"{self._path} ({name})")

    def _links(self, name: str, kind: str = "") -> dict[str, str]:
        links = self._part(beside(name, f"_rels/{basename(name)}.rels"))
        wanted = (link for link in links if link.get("Type", "").endswith(kind))
        return {link.get("Id", ""): beside(name, link.get("Target", "")) for link in wanted}


def _link(element: Element) -> str:
    return next((value for name, value in element.items() if name.endswith(("}id", "}embed"))), "")


def _shown(value: Decimal, form: re.Match[str]) -> str:
    if form.re is _DECIMALS:
        places = len(form["places"] or "")
        rounded = (value * (100 if "%" in form["after"] else 1)).quantize(Decimal(10) ** -places, ROUND_HALF_UP)
        return f"{form['before']}{rounded:0{len(form['whole']) + places + bool(places)}f}{form['after']}"
    under = int(form["under"] or Fraction(value).limit_denominator(10 ** len(form["digits"]) - 1).denominator)
    whole, over = divmod(round(value * under), under)
    if not over:
        return str(whole)
    return f"{whole} {over}/{under}" if whole and form["mixed"] else f"{whole * under + over}/{under}"
