"""Workbooks and zips, as other programs save them."""

import io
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
