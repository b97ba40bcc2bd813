"""Tables saved as workbooks, and the limits on zips and XML."""

import struct
from datetime import date, datetime

import pytest
from xlsxwriter import Workbook

from notions.course.content import Chapter
from notions.formats.archive import Archive
from notions.formats.banks.reading import read_bank
from notions.formats.banks.xml_tree import parse_xml
from notions.formats.faults import BadFile
from notions.formats.folder.chapter_table import read_chapters
from notions.formats.tables.answers_file import read_answers
from tests.workbooks import write_ods, write_xls, write_xlsx, write_zip

HEADER = ["Chapter", "Title", "Grade", "Prerequisites", "Expected"]
ROWS = [["Our map"], [], HEADER, [1.1, "Adding, fast", 6, "", "sums"], [], [2, "Times", 7, "sums", "products; area"]]
CHAPTERS = (Chapter("1.1", "Adding, fast", 6, (), ("sums",)), Chapter("2", "Times", 7, ("sums",), ("products", "area")))


def test_a_chapter_table_reads_the_same_from_any_workbook_whatever_its_name(tmp_path):
    assert read_chapters(write_xlsx(tmp_path / "a.csv", {"Notes": [["Read me"]], "Map": ROWS})) == CHAPTERS
    assert read_chapters(write_ods(tmp_path / "a.ods", ROWS)) == CHAPTERS
    assert read_chapters(write_xls(tmp_path / "a.xls", ROWS)) == CHAPTERS


def test_an_old_excel_bank_keeps_accents_and_numbers_and_flags_a_date_and_damage(tmp_path):
    rows = [["Question", "Answer"], ["Moitié de π ?", 1.57], ["Three quarters?", date(2026, 3, 4)]]
    bank = read_bank(path := write_xls(tmp_path / "old.xls", rows))
    assert [(f.question.text, f.question.choices[0].text) for f in bank.found] == [("Moitié de π ?", "1.57")]
    assert [(each.where, "date 2026-03-04" in each.reason) for each in bank.skipped] == [("sheet Sheet1, row 3", True)]
    path.write_bytes(path.read_bytes()[:1100])
    with pytest.raises(BadFile, match="damaged"):
        read_bank(path)


def test_a_table_spread_over_two_sheets_is_refused_rather_than_half_read(tmp_path):
    with pytest.raises(BadFile, match="“Six” and “Seven”"):
        read_chapters(write_xlsx(tmp_path / "a.xlsx", {"Six": ROWS, "Seven": ROWS}))


def test_an_id_that_became_a_date_is_named_with_its_row(tmp_path):
    with pytest.raises(BadFile, match="row 2: chapter holds the date 2026-01-02"):
        read_chapters(write_xlsx(tmp_path / "a.xlsx", {"Map": [HEADER, [date(2026, 1, 2), "Adding", 6, "", "sums"]]}))


def test_answers_keep_their_dates_verdicts_and_ids(tmp_path):
    rows = [["student", "item", "correct", "timestamp"], [7, "q", True, datetime(2026, 3, 14, 9, 5)]]
    file = read_answers(write_xlsx(tmp_path / "a.xlsx", {"Answers": [*rows, ["007", "q", 0, 1773479160000]]}))
    assert (file.students, list(file.correct), list(file.time)) == (["7", "007"], [1, 0], [1773479100, 1773479160])


@pytest.mark.parametrize("corner", ["XFD1048576", "Z500000"])
def test_a_stray_cell_far_away_is_refused_and_the_process_lives(tmp_path, corner):
    with Workbook(tmp_path / "a.xlsx", {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write(corner, "x")
    with pytest.raises(BadFile, match="stray cells"):
        read_chapters(tmp_path / "a.xlsx")


def test_a_workbook_cut_short_or_another_kind_of_zip_is_refused(tmp_path):
    path = write_xlsx(tmp_path / "a.xlsx", {"Map": ROWS})
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(BadFile, match="damaged"):
        read_chapters(path)
    with pytest.raises(BadFile, match="not a workbook"):
        read_chapters(write_zip(path, {"letter.txt": "Hello"}))


def claiming(size, path):
    data = bytearray(write_zip(path, {"big.xml": b" " * 100_000}).read_bytes())
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    path.write_bytes(data)
    return path


def test_a_zip_that_unpacks_past_the_limit_is_refused_unopened(tmp_path):
    with pytest.raises(BadFile, match="400 MB once unpacked"):
        read_chapters(claiming(500_000_000, tmp_path / "a.xlsx"))


def test_a_member_past_its_own_limit_is_refused_unread(tmp_path):
    with pytest.raises(BadFile, match="over the limit of 2 MB"):
        Archive(claiming(2_000_001, tmp_path / "a.zip").read_bytes(), "a.zip").read("big.xml", 2_000_000)


def test_a_zip_that_understates_its_size_is_refused(tmp_path):
    with pytest.raises(BadFile, match="damaged"):
        Archive(claiming(10, tmp_path / "a.zip").read_bytes(), "a.zip").read("big.xml", 1000)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "entities"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "beside.txt">]><a>&b;</a>', "entities"),
        ("<a>" * 101 + "</a>" * 101, "nested"),
        ("<a>\n<b></a>", "line 2"),
        ("", "broken"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_unsafe_or_broken_xml_is_refused(text, cause, encoding):
    with pytest.raises(BadFile, match=cause):
        parse_xml(text.encode(encoding), "a.xml")


def test_xml_may_name_a_dtd_and_start_with_a_blank_line():
    root = parse_xml(b'\n<?xml version="1.0"?><!DOCTYPE a SYSTEM "a.dtd"><a xmlns="urn:x"><b>c</b></a>', "a.xml")
    assert root.findtext("b") == "c"
