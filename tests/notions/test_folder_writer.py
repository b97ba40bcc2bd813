"""A course that is written as a folder reads back as itself."""

import csv
import io
import tomllib
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from notions.course.content import Chapter, Course, Notion, Reading, Settings
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.formats.folder.reader import as_page, read_course
from notions.formats.folder.writer import folder_files
from notions.formats.folder.zipped import read_zipped_course, zipped
from notions.plain import folded
from tests import builders

AWKWARD = [
    "../up",
    "a/b",
    "a\\b",
    "CON",
    "nul.x",
    ".hidden",
    "end.",
    "x~",
    "Thumbs.db",
    "水" * 150,
    "=1+1",
    "'=x",
    "-3",
]
PIECES = [
    "$x$",
    r"$\frac{1}{2}$",
    r"$\nope{$",
    "'",
    "'''",
    '"',
    "\n",
    "\r\n",
    "\t",
    "\\times",
    " ",
    "![](gone.png)",
    "1.5",
]

letters = st.characters(exclude_categories=("Cs", "Cc"), exclude_characters=";")
names = st.sampled_from(AWKWARD) | st.text(letters, min_size=1, max_size=8).map(lambda t: " ".join(t.split()))
names = names.filter(folded)
texts = st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=("Cs",)), max_size=4), max_size=3)
texts = texts.map("".join)
choices = st.builds(Choice, texts, st.booleans(), st.just("") | texts, st.just("") | texts, st.booleans())
sound = st.sampled_from(
    [
        ("single", (Choice("a", True, "Yes"), Choice("it's b"), Choice("None of these", pinned=True))),
        ("multiple", (Choice("a", True), Choice("b", True), Choice("c"))),
        ("truefalse", (Choice("True", feedback="No"), Choice("False", True))),
        ("numeric", (Choice("1.250", True), Choice("1/3", True))),
        ("numeric", (Choice("16.125", True),)),
        ("short", (Choice("=SUM(A1)", True), Choice("12", True))),
        ("matching", (Choice("a", True, match="1"), Choice("b", True, match="2"))),
    ]
)
any_key = st.tuples(sound.map(lambda key: key[0]), st.lists(choices, max_size=3).map(tuple))


@st.composite
def courses(draw):
    def ids(fewest):
        return draw(st.lists(names, min_size=fewest, max_size=3, unique_by=folded))

    optional = st.just("") | names
    notions = tuple(Notion(id, draw(names), draw(optional), draw(optional)) for id in ids(1))
    tags = st.lists(st.sampled_from([notion.id for notion in notions]), unique=True).map(tuple)
    chapters = tuple(
        Chapter(id, draw(names), draw(st.integers(0, 20)), draw(tags), draw(tags), draw(st.sampled_from(["", "+low"])))
        for id in ids(1)
    )
    questions = []
    for id in ids(0):
        kind, key = draw(sound | any_key)
        fields = {
            "explanation": draw(texts),
            "notions": draw(tags),
            "reserved": draw(st.booleans()),
            "order": draw(st.sampled_from(["shuffled", "written", "lettered"])),
            "tolerance": draw(st.sampled_from([0.0, 0.0, 1e-7])),
        }
        questions.append(Question(id, draw(st.sampled_from(chapters)).id, kind, draw(texts), key, **fields))
    pages = texts.map(lambda text: as_page(f"# Title\n{text}"))
    readings = {c.id: Reading(tuple(draw(st.lists(pages, max_size=2))), draw(pages)) for c in chapters[:2]}
    settings = draw(st.sampled_from([Settings(), Settings(0.7, 0.4, "ml", 0)]))
    language = draw(st.sampled_from(["en", "fr"]))
    return Course(draw(names), language, settings, notions, chapters, tuple(questions), readings)


def read_back(files):
    with TemporaryDirectory() as folder:
        (path := Path(folder, "course.zip")).write_bytes(zipped(files))
        return read_zipped_course(path)


def assert_reads_back(course):
    read = read_back(folder_files(course))
    assert read.questions_by_chapter() == course.questions_by_chapter()
    assert replace(read, questions=()) == replace(course, questions=())


@given(courses())
def test_any_draft_reads_back_the_same(course):
    assert_reads_back(course)


def test_the_sample_course_is_written_in_the_short_form():
    course = read_course(Path(__file__).parents[2] / "server/run/demo/course")
    course = replace(course, questions=course.questions[::10])
    assert not any(b"verbatim" in data or b"unfinished" in data for data in folder_files(course).values())
    assert_reads_back(course)


def test_images_travel_whether_or_not_a_text_shows_them():
    Image.new("RGB", (2, 2)).save(png := io.BytesIO(), "PNG")
    shown = builders.question("q", text="![a dot](dot.png)")
    assert_reads_back(builders.course(questions=(shown,), media=dict.fromkeys(["dot.png", "x.png"], png.getvalue())))


def test_no_cell_is_a_formula_and_no_name_is_one_that_a_system_forbids():
    chapters = tuple(Chapter(id, "=HYPERLINK(1)", 7, ("@a", "-b"), cycle="+c") for id in AWKWARD)
    course = builders.course(chapters, per_chapter=0)
    files = folder_files(course)
    cells = [cell for name in ("chapters.csv", "notions.csv") for row in rows(files[name]) for cell in row]
    assert [cell for cell in cells if cell.startswith(tuple("=+-@"))] == []
    folders = {name.split("/")[1] for name in files if name.startswith("lessons/")}
    assert len(folders) == len(AWKWARD)
    assert not folders & set(AWKWARD)
    assert_reads_back(course)


def rows(data):
    return csv.reader(io.StringIO(data.decode("utf-8-sig")))


def test_a_fault_is_let_in_only_where_it_is_marked_unfinished():
    keyless = builders.question("q", choices=(Choice("a"), Choice("b")))
    files = folder_files(builders.course(questions=(keyless,)))
    assert tomllib.loads(files["questions/adding.toml"].decode())["question"][0]["unfinished"]
    files["questions/adding.toml"] = files["questions/adding.toml"].replace(b"unfinished", b"verbatim")
    with pytest.raises(Refused, match=r"course\.zip/questions/adding\.toml, line 1: it has no key"):
        read_back(files)


def test_a_zip_may_hold_the_folder_deeper_and_unpacks_nothing_outside_it(tmp_path):
    course = builders.course(per_chapter=1)
    files = {f"Desktop/sums/{name}": data for name, data in folder_files(course).items()}
    assert read_back(files | {f"Desktop/sums/media/../../../../..{tmp_path}/out": b"x"}).chapters == course.chapters
    assert list(tmp_path.iterdir()) == []
