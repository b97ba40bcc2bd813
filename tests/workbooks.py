"""Workbooks and zips, as other programs save them."""

import io
import struct
from datetime import date, datetime, time
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image
from xlsxwriter import Workbook

_FORMATS = {date: "d-mmm", datetime: "yyyy-mm-dd hh:mm", time: "h:mm"}


def png(colour="red"):
    Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def write_xlsx(path, sheets, hidden=()):
    """A cell is a value, a value with its number format, or the bytes of a picture."""
    with Workbook(path, {"in_memory": True}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, code = cell if isinstance(cell, tuple) else (cell, _FORMATS.get(type(cell)))
                    if isinstance(cell, bytes):
                        sheet.insert_image(row, column, "picture.png", {"image_data": io.BytesIO(cell)})
                    else:
                        sheet.write(row, column, value, code and book.add_format({"num_format": code}))
    return path


def write_zip(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def write_ods(path, rows):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    names = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    content = (
        f"<office:document-content {names}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return write_zip(path, {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def write_xls(path, rows):
    """Excel 97: BIFF8 records ([MS-XLS]) as the one stream of a compound file ([MS-CFB]). Style 1 shows a date."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def cell(row, column, value):
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", row, column, 0, len(value), 1) + value.encode("utf-16-le"))
        is_date = isinstance(value, date)
        number = (value - date(1899, 12, 30)).days if is_date else value
        return record(0x203, struct.pack("<3Hd", row, column, is_date, number))

    def part(kind, records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + records + record(0xA)

    def book(sheet_at):
        styles = b"".join(record(0xE0, struct.pack("<HH16x", 0, format)) for format in (0, 14))
        return part(0x5, styles + record(0x85, struct.pack("<IHBB", sheet_at, 0, 6, 0) + b"Sheet1"))

    cells = (cell(y, x, value) for y, row in enumerate(rows) for x, value in enumerate(row) if value != "")
    path.write_bytes(_compound_file(book(len(book(0))) + part(0x10, b"".join(cells))))
    return path


def _compound_file(workbook):
    """Sector 0 is the allocation table, 1 the directory, and 2 to 9 the stream, padded to count as large."""
    free, end, table, size = -1, -2, -3, 4096

    def entry(name, kind, child, start, size):
        return struct.pack(
            "<64sHBB3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, child, start, size
        )

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x9i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, size, end, 0, end, 0
    )
    sectors = struct.pack("<128i", table, end, *range(3, 10), end, *[free] * 118)
    directory = entry("Root Entry", 5, 1, end, 0) + entry("Workbook", 2, free, 2, size)
    assert len(workbook) <= size
    return (
        header
        + struct.pack("<109i", 0, *[free] * 108)
        + sectors
        + directory.ljust(512, b"\0")
        + workbook.ljust(size, b"\0")
    )
