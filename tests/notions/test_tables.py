import csv
import gzip
import io
from datetime import UTC, datetime

import pytest

from notions.course.content import Chapter
from notions.formats.faults import BadFile
from notions.formats.files import read_text
from notions.formats.folder.chapter_table import read_chapters
from notions.formats.tables.answers_file import read_answers

CHAPTERS = [
    ["chapter", "title", "grade", "prerequisites", "expected"],
    ["007", 'Opérations à 9:00, "résumé"', "6", "", "sums;carry"],
    ["b", "Géométrie élémentaire", "0.7E+01", "Sums; carry;", "angles"],
]
ANSWERS = [["student", "item", "correct"], ["Zoé Lefèvre", "01", "1"], ["Chloé", "1", "0"], ["zoé lefèvre", "1", "1"]]
CHAPTER_HEADER = "chapter,title,grade,prerequisites,expected"
MOMENT = datetime(2026, 3, 14, 9, 5, tzinfo=UTC).timestamp()


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


WAYS = {
    "plain": saved,
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "unicode text": lambda rows: saved(rows, "utf-16", delimiter="\t"),
    "byte-order mark": lambda rows: saved(rows, "utf-8-sig", quoting=csv.QUOTE_ALL),
    "windows": lambda rows: saved(rows, "cp1252"),
    "old mac lines": lambda rows: saved(rows, lineterminator="\r"),
    "title above": lambda rows: saved([["Export; March"], [], *rows]),
    "separator hint": lambda rows: b"sep=;\r\n" + saved(rows, delimiter=";"),
    "empty rows": lambda rows: saved([rows[0], [], rows[1], *[[""] * 9] * 600, *rows[2:], [" "]]),
    "other columns": lambda rows: saved([["", *row[::-1], "note", ""] for row in rows]),
    "loose headings": lambda rows: saved([[f" {cell.upper()} " for cell in rows[0]], *rows[1:]]),
}


@pytest.fixture
def file(tmp_path):
    def write(content, name="t.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def timed(*times):
    return saved([["student", "item", "correct", "timestamp"], *(["s", "q", 1, time] for time in times)])


@pytest.mark.parametrize("way", WAYS)
def test_a_chapter_table_reads_the_same_however_it_was_saved(file, way):
    assert read_chapters(file(WAYS[way](CHAPTERS))) == (
        Chapter("007", 'Opérations à 9:00, "résumé"', 6, (), ("sums", "carry")),
        Chapter("b", "Géométrie élémentaire", 7, ("sums", "carry"), ("angles",)),
    )


@pytest.mark.parametrize("way", WAYS)
def test_an_answers_file_reads_the_same_however_it_was_saved(file, way):
    read = read_answers(file(gzip.compress(WAYS[way](ANSWERS)), "t.csv.gz"))
    assert (read.students, read.bank.items) == (["Zoé Lefèvre", "Chloé"], ("01", "1"))
    assert [read.student.tolist(), read.item.tolist(), read.correct.tolist()] == [[0, 1, 0], [0, 1, 1], [1, 0, 1]]


def test_skills_splits_and_verdicts_are_read_and_answers_put_in_time_order(file):
    rows = "a,q,TRUE,x|y,30,train\nb,q,0.0,z,10,Test\na,r,1.00E+00,,20,valid"
    read = read_answers(file(f"student,item,correct,skill,timestamp,split\n{rows}"))
    assert read.bank.notions == (("x", "y", "z"), ())
    assert read.held_out.tolist() == [False, True, False]
    assert read.answers().correct.tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("", "row 1: the header lacks chapter"),
        ("Title\nchapter,title,grade,expected\n", "row 2: the header lacks prerequisites"),
        (f"{CHAPTER_HEADER},Grade\n", "row 1: two columns are named grade"),
        (CHAPTER_HEADER, "has no chapters"),
        (f"{CHAPTER_HEADER}\n\na,A,six,,", "row 3: the grade is “six”"),
        (f"{CHAPTER_HEADER}\na,A,6.5,,\nb,,6,,", "row 2: the grade.*\n.*row 3: the title is empty"),
        (f"{CHAPTER_HEADER}\na,A,6,,\nA,B,6,,", "row 3: the chapter id “a” is already used at row 2"),
        (f"{CHAPTER_HEADER}\na,A,6,x,y,z", "row 2: has 6 cells but the header has 5"),
        (f'{CHAPTER_HEADER}\na,A,6,,\nb,"B,6,,\nc,C,6,,', "row 3: a quotation mark"),
        (f"{CHAPTER_HEADER}\na,\x1b[1mA,6,,", "row 2: the title holds a control character"),
        (f"{CHAPTER_HEADER},cycle\na,A,6,,,lower\nb,B,7,,,", "row 3: the cycle is empty"),
    ],
)
def test_a_bad_chapter_table_names_the_row_and_cause(file, content, fault):
    with pytest.raises(BadFile, match=f"t.csv.*{fault}"):
        read_chapters(file(content))


@pytest.mark.parametrize(
    ("row", "cause"),
    [("s,q,0.5", "correct is “0.5”"), (",q,1", "the student is empty"), ('s,"q', "a quot")],
)
def test_a_bad_answer_far_down_is_named_by_its_row(file, row, cause):
    with pytest.raises(BadFile, match=f"t.csv, row 2002: {cause}"):
        read_answers(file("student,item,correct\n" + "s,q,1\n\n" * 1000 + row))


@pytest.mark.parametrize(
    "time",
    [
        *("1773479100", "1773479100000", "1773479100,0", "2026-03-14 09:05", "2026-03-14T09:05:00.000Z"),
        *("2026-03-14 11:05 +0200", "2026-03-14 11:05 UTC+2", "2026-03-14 09:05 UTC", "2026/03/14 09:05"),
        *("14/03/2026 09:05", "3/14/26 9:05 AM", "14.03.2026 09:05", "Sat 14/03/2026 09:05", "14 March 2026 09:05"),
    ],
)
def test_a_time_is_read_as_people_spell_it(file, time):
    assert read_answers(file(timed(time))).time.tolist() == [MOMENT]


@pytest.mark.parametrize(
    ("times", "month"), [(["01/02/2026", "13/02/2026"], 2), (["01/02/2026", "02/13/2026"], 1), (["01.02.2026"], 2)]
)
def test_the_column_tells_whether_the_day_comes_first(file, times, month):
    assert datetime.fromtimestamp(read_answers(file(timed(*times))).time[0], UTC).month == month


def test_seconds_from_any_start_are_kept(file):
    assert read_answers(file(timed(5, 46095, 20260314))).time.tolist() == [5, 46095, 20260314]


@pytest.mark.parametrize(
    ("time", "cause"),
    [
        ("01/02/2026", "day/month or month/day"),
        ("9:05 01/02/2026", "day/month or month/day"),
        ("46095.378", "count of days"),
        ("2026-03-14 09:05 EST", "time zone “EST”"),
        ("2026-03-14 09:05 +9999", "Use seconds"),
        ("1.77348E+09", "Use seconds"),
        ("09:05", "Use seconds"),
        ("2026-02-30", "Use seconds"),
        ("1900-01-01", "between 1970 and 2200"),
        ("9999-12-31", "between 1970 and 2200"),
    ],
)
def test_an_unclear_time_is_refused_and_never_guessed(file, time, cause):
    with pytest.raises(BadFile, match=f"row 2: .*{cause}"):
        read_answers(file(timed(time)))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.csv", b"x" * 2000, "over the limit"),
        ("t.csv.gz", gzip.compress(b"x" * 2000, mtime=0), "over the limit"),
        ("t.csv.gz", gzip.compress(b"x", mtime=0)[:-5], "cannot be read"),
        ("t.xlsx", b"PK\3\4" + bytes(range(256)), "not a text file"),
    ],
    ids=["large", "large once unpacked", "cut short", "binary"],
)
def test_a_file_that_cannot_be_text_is_refused(file, name, content, cause):
    with pytest.raises(BadFile, match=cause):
        read_text(file(content, name), limit=1000)


def test_an_exported_chapter_table_reads_alone_as_it_does_in_its_folder(tmp_path):
    rows = "chapter,title,grade,prerequisites,expected,cycle\n'-1,'=signs,7,,'+1,(none)\nb,B,8,'+1,,upper\n"
    (path := tmp_path / "chapters.csv").write_text(rows)
    assert read_chapters(path)[0] == Chapter("-1", "=signs", 7, (), ("+1",), "")
