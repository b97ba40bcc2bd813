"""Any question bank, book, deck, list of terms or notes, in the format that its content shows."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from notions.formats.archive import EMPTY_ZIP_START, ZIP_START, Archive
from notions.formats.banks.aiken import ANSWER, read_aiken
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.cards.anki import COLLECTIONS, read_deck
from notions.formats.banks.cards.term_lists import as_list, list_in, read_lists
from notions.formats.banks.documents.reader import read_sections
from notions.formats.banks.documents.sections import converted_sections, markdown_sections
from notions.formats.banks.gift.reader import read_gift
from notions.formats.banks.languages import preferring
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.oatutor.reader import PLANS, is_a_book, read_book
from notions.formats.banks.qti.reader import read_qti
from notions.formats.banks.sheets.reader import read_sheets
from notions.formats.banks.xml_tree import LARGEST_XML, parse_xml
from notions.formats.doubts import with_clues
from notions.formats.faults import BadFile
from notions.formats.file_trees import tree_at
from notions.formats.files import MB, read_bytes, read_text
from notions.formats.tables.workbook import XLS_START, read_workbook
from notions.formats.text.markdown import images_in

LARGEST_TEXT_BANK = 50 * MB
FORMATS = "GIFT, Aiken, Moodle XML, QTI, a list of terms, an Anki deck, an OATutor book, notes, or a spreadsheet"

_HEAD = 4096  # bytes
_XML = re.compile(rb"\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?(?:quiz|questestinterop|assessment\w+|qti-[\w-]+|manifest)\b)")
_WORKBOOK = re.compile(rb"xl/workbook\.|opendocument\.spreadsheet")
_OTHER_DOCUMENT = re.compile(rb"opendocument\.(?:text|presentation)|ppt/presentation\.xml|\A\{\\rtf")
_GIFT = re.compile(r"\{\s*+(?:[=~#}]|(?:T|F|TRUE|FALSE)\s*+[#}])|^::|^\$CATEGORY:", re.MULTILINE | re.IGNORECASE)
_MARKDOWN = (".md", ".markdown")
_LARGEST_MARKDOWN = 5 * MB
_TABLES = (".csv", ".tsv", ".xls", ".xlsx", ".ods")


def read_bank(path: Path, language: str = "en", columns: Mapping[str, str] | None = None) -> QuestionBank:
    """Raises `Refused` if the file as a whole cannot be read. `columns` is as for `read_sheets`."""
    with preferring(language):
        bank = with_clues(lambda: _read(path, language, columns))
    if bank.media:  # without the images of skipped questions
        shown = images_in([*(text for found in bank.found for text in found.question.texts), *bank.lessons])
        bank.media = {name: data for name, data in bank.media.items() if name in shown}
    return bank


def _read(path: Path, language: str, columns: Mapping[str, str] | None) -> QuestionBank:
    if (tree := tree_at(path)) and is_a_book(tree):
        return read_book(tree, path)
    if isinstance(tree, Archive) and any(name in tree for name in COLLECTIONS):
        return read_deck(tree, path)
    if tree and not isinstance(tree, Archive):
        raise BadFile(f"{path}: holds neither a course.toml nor OATutor's {PLANS}.")
    data, bank = read_bytes(path, LARGEST_XML), QuestionBank()
    if (is_pdf := data.startswith(b"%PDF")) or (tree and "word/document.xml" in tree.names):
        return read_sections(
            converted_sections("pdf_process" if is_pdf else "word_process", path, data, bank), path, bank
        )
    if path.suffix.lower() == ".doc" or _OTHER_DOCUMENT.search(data if tree else data[:8]):
        raise BadFile(f"{path}: is a kind of document that Cinq does not read. Save it as .docx or PDF.")
    if data.startswith(XLS_START) or (tree and _WORKBOOK.search(data)):
        return _read_table(path, language, columns, "")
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
        case "markdown" if len(text) > _LARGEST_MARKDOWN:
            raise BadFile(f"{path}: is over the limit of {_LARGEST_MARKDOWN // MB} MB. Split it.")
        case "markdown":
            return read_sections(markdown_sections(text, bank), path, bank)
        case "aiken":
            return read_aiken(text)
        case "gift":
            return read_gift(text, language)
    return _read_table(path, language, columns, text)


def _read_table(path: Path, language: str, columns: Mapping[str, str] | None, text: str) -> QuestionBank:
    """A table that is not headed as questions may be a list of terms. `text` is empty for a workbook."""
    try:
        return read_sheets(path, language, columns)
    except BadFile:
        sheets = (
            [list_in(text)]
            if text
            else [as_list(each) for each in read_workbook(path) if each.rows and not each.hidden]
        )
        if columns or not sheets or not all(sheets):
            raise
        return read_lists([sheet for sheet in sheets if sheet], is_html="#html:true" in text[:200])


def _text_format(text: str, path: Path) -> Literal["aiken", "gift", "markdown", "table"]:
    sample = text[:200_000].replace("\r", "\n")
    if not sample.strip():
        raise BadFile(f"{path}: is empty.")
    if path.suffix.lower() in _MARKDOWN:
        return "markdown"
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
    if re.search(r"(?m)^#{1,6} \S", sample):
        return "markdown"
    if in_columns or list_in(text):
        return "table"
    raise BadFile(f"{path}: holds no questions that Cinq can read. It reads {FORMATS}.")
