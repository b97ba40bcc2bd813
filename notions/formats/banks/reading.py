"""Any question bank, in the format that its content shows."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from notions.formats.archive import EMPTY_ZIP_START, ZIP_START
from notions.formats.banks.aiken import ANSWER, read_aiken
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.gift.reader import read_gift
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.qti.reader import read_qti
from notions.formats.banks.sheets.reader import read_sheets
from notions.formats.banks.xml_tree import LARGEST_XML, parse_xml
from notions.formats.faults import BadFile
from notions.formats.files import MB, read_bytes, read_text
from notions.formats.tables.workbook import XLS_START
from notions.formats.text.markdown import images_in

LARGEST_TEXT_BANK = 50 * MB
FORMATS = "GIFT, Aiken, Moodle XML, QTI or a spreadsheet"

_HEAD = 4096  # bytes
_XML = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:quiz|questestinterop|assessment\w+|qti-[\w-]+|manifest)\b)")
_WORKBOOK = re.compile(rb"xl/workbook\.|opendocument\.spreadsheet")
_DOCUMENT = re.compile(rb"word/document\.xml|opendocument\.text|\A%PDF|\A\{\\rtf")
_GIFT = re.compile(r"\{\s*+(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*+[#}])|^::|^\$CATEGORY:", re.MULTILINE | re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")


def read_bank(path: Path, language: str = "en", columns: Mapping[str, str] | None = None) -> QuestionBank:
    """Raises `Refused` if the file as a whole cannot be read. `columns` is as for `read_sheets`."""
    bank = _read(path, language, columns)
    if bank.media:  # without the images of skipped questions
        shown = images_in(text for found in bank.found for text in found.question.texts)
        bank.media = {name: data for name, data in bank.media.items() if name in shown}
    return bank


def _read(path: Path, language: str, columns: Mapping[str, str] | None) -> QuestionBank:
    data = read_bytes(path, LARGEST_XML)
    is_zip = data.startswith(b"PK")
    if data.startswith(XLS_START) or (is_zip and _WORKBOOK.search(data)):
        return read_sheets(path, language, columns)
    if _DOCUMENT.search(data if is_zip else data[:8]):
        raise BadFile(f"{path}: is a document, not a question bank. Save it as plain text, in Aiken or GIFT.")
    if data.startswith((ZIP_START, EMPTY_ZIP_START)):
        return read_qti(path)
    head = re.sub(rb"\0|\A(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)", b"", data[:_HEAD])
    if _XML.match(head):
        if re.search(rb"<(?:\w+:)?(?:questestinterop|assessment[A-Z]|qti-|manifest)", head):
            return read_qti(path)
        root = parse_xml(data, str(path))
        if root.tag == "quiz":
            return read_moodle_xml(root, language)
        if root.tag == "Workbook" or root.tag.lower() == "html":
            raise BadFile(f"{path}: is not a question bank. Cinq reads {FORMATS} (xlsx, xls, ods or CSV).")
        return read_qti(path)
    text = read_text(path, LARGEST_TEXT_BANK).removeprefix("\ufeff")
    match _text_format(text, path):
        case "aiken":
            return read_aiken(text)
        case "gift":
            return read_gift(text, language)
    return read_sheets(path, language, columns)


def _text_format(text: str, path: Path) -> Literal["aiken", "gift", "table"]:
    sample = text[:200_000].replace("\r", "\n")
    if not sample.strip():
        raise BadFile(f"{path}: is empty.")
    aiken, gift = len(ANSWER.findall(sample)), len(_GIFT.findall(sample))
    lines = [line for line in sample.split("\n", 40)[:40] if line.strip()]
    in_columns = any(sum(separator in line for line in lines) > 0.8 * len(lines) for separator in ",;\t")
    named_table = path.suffix.lower() in _TABLES
    if named_table and (in_columns or not (aiken or gift)):
        return "table"
    if aiken and (aiken >= gift or aiken * 3 <= len(re.findall(r"(?m)^ *[A-Z][.)]|^ANSWER", sample))):
        return "aiken"
    if gift or ".gift" in path.name.lower() or re.search(r"(?m)^[^\t,;\n]*\{[^{}\n]+}\.?$", sample[:_HEAD]):
        return "gift"
    if re.search(r"(?m)^A[.)].*\n+B[.)]", sample):
        return "aiken"
    if in_columns:
        return "table"
    raise BadFile(f"{path}: holds no questions that Cinq can read. It reads {FORMATS}.")
