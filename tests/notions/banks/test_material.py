"""Books, decks, lists of terms and notes. Anki and Chromium wrote the files in `samples`."""

import lzma
import shutil
import tarfile
from pathlib import Path

import pytest
import zstandard

from notions.course.grading import is_correct
from notions.errors import Refused
from notions.formats import file_trees
from notions.formats.banks import checking
from notions.formats.banks.cards import anki
from notions.formats.banks.reading import read_bank
from notions.formats.doubts import doubting
from notions.formats.faults import BadFile
from notions.formats.folder.zipped import zipped
from tests.oatutor import book_files, write_book
from tests.workbooks import write_xlsx

SAMPLES = Path(__file__).with_name("samples")
TERMS = {"perro": "dog", "gato": "cat", "casa": "house"}
NOTES = "# Rome\n\n## Kings\n\nThe last king was **Tarquin** the Proud.\n\n"
NOTES += "### Sources\n\nLivy.\n\n# Gaul\n\nIt was mapped in 1750 by Cassini.\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content, **answers):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with doubting({key.replace("_", "-"): answer for key, answer in answers.items()}):
            return read_bank(path)

    return read


def keys(bank):
    return {each.question.text: next(c.text for c in each.question.choices if c.correct) for each in bank.found}


@pytest.mark.parametrize("packing", ["folder", "zip", "xztar", "gztar"])
def test_a_book_gives_chapters_notions_parts_and_help_however_it_is_packed(tmp_path, packing):
    path = write_book(tmp_path / "in" / "content").parent
    bank = read_bank(path if packing == "folder" else Path(shutil.make_archive(tmp_path / "book", packing, path)))
    expanded, roots, larger, factored = (each.question for each in bank.found)
    assert [(c.title, c.expected, c.prerequisites) for c in bank.chapters] == [
        ("1.1 Brackets", ("expand_brackets",), ()),
        ("1.2 Roots", ("find_roots",), ()),
        ("2.1 Factors", ("factor",), ("expand_brackets",)),
    ]
    assert (bank.licence, bank.credits) == (
        "CC BY 4.0, https://example.invalid/by",
        "Open Sums, https://example.invalid/sums",
    )
    assert [is_correct(factored, (typed,), "en") for typed in ("(x+3)(x-3)", "x^2-9")] == [True, False]
    assert expanded.hints == ("**Share**\n\nMultiply each term by $2$.",)
    assert (expanded.steps[0].asks.choices[0].text, expanded.steps[0].asks.hints) == ("6", ("Add 3 twice.",))
    assert ([c.text for c in roots.choices], larger.after) == (["$1$", "$2$"], "p2a")
    assert larger.passage == roots.passage == f"Look at the graph.\n\n![](media/{min(bank.media)})"
    assert [(each.where, "GridInput" in each.reason) for each in bank.skipped] == [("part p2b", True)]


def test_a_damaged_problem_is_listed_and_the_rest_of_the_book_is_read(read):
    bank = read("book.zip", zipped(book_files() | {"content-pool/p1/p1.json": b"{"}))
    assert (len(bank.found), bank.skipped[0].where) == (3, "problem p1")


@pytest.mark.parametrize(
    "text",
    [
        "perro\tdog\ngato\tcat\ncasa\thouse",
        "Term,Definition\r\nperro,dog\r\n\r\ngato,cat\r\ncasa,house\r\n",
        "Spanish;English\nperro;dog\ngato;cat\ncasa;house\n",
        "1. perro - dog\n2. gato - cat\n3. casa - house\n",
        "Meaning,Notes,Word\ndog,,perro\ncat,easy,gato\nhouse,,casa\n",
        "Week 3\n\nperro: dog\ngato: cat\ncasa: house\n",
        "#separator:tab\n#html:true\nperro\t<div>dog</div>\ngato\tcat\ncasa\thouse\n",
    ],
)
def test_a_list_of_terms_is_read_however_it_is_written(read, text):
    assert keys(read("list.txt", text)) == TERMS


def test_terms_in_a_sheet_are_asked_either_way_round(read, tmp_path):
    data = write_xlsx(tmp_path / "in.xlsx", {"Pets": [list(pair) for pair in TERMS.items()]}).read_bytes()
    bank = read("list.xlsx", data, direction="both", ask="typed")
    assert keys(bank) == TERMS | {back: front for front, back in TERMS.items()}
    assert {(each.question.kind, each.question.chapter) for each in bank.found} == {("short", "Pets")}


def test_another_meaning_of_a_term_is_never_one_of_its_wrong_choices(read):
    bank = read("list.txt", "banco\tbank\nbanco\tbench\ngato\tcat\n")
    assert {choice.text for choice in bank.found[0].question.choices} == {"bank", "cat"}


@pytest.mark.parametrize("name", ["deck.apkg", "older-deck.apkg"])
def test_an_anki_deck_keeps_its_cards_subdecks_recordings_and_images(name):
    bank = read_bank(SAMPLES / name)
    sound, image = sorted(bank.media, key=lambda name: name.endswith(".png"))
    assert keys(bank) == {
        f"rojo ![](media/{sound})": f"red  \n![](media/{image})",
        "perro": "**dog**",
        "**dog**": "perro",
        "gato": "cat",
        "_____ (city) is the capital of Spain.": "Madrid",
        "Madrid is the capital of _____.": "Spain",
    }
    assert {(e.question.kind, e.question.chapter) for e in bank.found} == {
        ("card", c) for c in ("Colours", "Animals", "Places")
    }


def test_notes_are_cut_at_their_headings_and_the_teacher_can_move_a_cut(read):
    def cuts(**answers):
        bank = read("notes.md", NOTES, **answers)
        return {each.title: [lesson.partition("\n")[0] for lesson in each.lessons] for each in bank.chapters}

    assert cuts() == {"Rome": ["# Kings"], "Gaul": ["# Gaul"]}
    assert cuts(heading_3="lesson", heading_4="lesson") == {"Rome": ["# Kings", "# Sources", "# Gaul"]}
    assert not read("notes.md", NOTES).found
    assert keys(read("notes.md", NOTES, questions="key-words")) == {
        "The last king was _____ the Proud.": "Tarquin",
        "It was mapped in _____ by Cassini.": "1750",
    }


def test_a_pdf_keeps_its_headings_bold_words_powers_and_drawings():
    bank = read_bank(SAMPLES / "notes.pdf")
    nucleus, water = bank.chapters[0].lessons
    assert [each.title for each in bank.chapters] == ["Cells", "Plants"]
    assert all(part in nucleus for part in ("**nucleus**", "10⁻⁵ m", f"![](media/{min(bank.media)})"))
    assert water == "# Water\n\nMost of a cell is H₂O. Hooke named cells in 1665."


def test_a_word_document_keeps_its_equations(read):
    def run(text, space="w"):
        return f"<{space}:r><{space}:t>{text}</{space}:t></{space}:r>"

    half = f"<m:oMath><m:f><m:num>{run(1, 'm')}</m:num><m:den>{run('x', 'm')}</m:den></m:f></m:oMath>"
    heading = f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Inverses")}</w:p>'
    spaces = "http://schemas.openxmlformats.org"
    body = (
        f'<w:document xmlns:w="{spaces}/wordprocessingml/2006/main" xmlns:m="{spaces}/officeDocument/2006/math">'
        f"<w:body>{heading}<w:p>{run('Write ')}{half}</w:p></w:body></w:document>"
    )
    (chapter,) = read("notes.docx", zipped({"word/document.xml": body.encode()})).chapters
    assert chapter.lessons == ("# Inverses\n\nWrite $\\frac{1}{x}$",)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("deck.apkg", zipped({"collection.anki21b": zstandard.compress(bytes(3_000_000))}), "over the limit"),
        ("deck.apkg", zipped({"collection.anki2": b"no database"}), "not an Anki deck"),
        ("book.tar.xz", lzma.compress(tarfile.TarInfo("a").tobuf() + bytes(3_000_000)), "over the limit"),
        ("book.tar.xz", lzma.compress(tarfile.TarInfo("a").tobuf() + bytes(9999))[:-20], "damaged"),
        ("notes.pdf", b"%PDF-1.7 and no more", "damaged"),
        ("notes.docx", zipped({"word/document.xml": b"<"}), "damaged"),
        ("notes.md", b"# a\nb\n" * 2001, "more than 2,000 headings"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_damaged_or_past_a_limit_is_refused_by_name(read, monkeypatch, name, data, words):
    monkeypatch.setattr(anki, "LARGEST_ZIP", 2_000_000)
    monkeypatch.setattr(file_trees, "LARGEST_UNPACKED", 2_000_000)
    with pytest.raises(BadFile, match=f"{name}: .*{words}"):
        read(name, data)


@pytest.mark.parametrize(
    ("name", "around", "each"),
    [
        ("terms.txt", "{}", "gato - cat\n"),
        ("bank.gift", "{}", "Is it? {T}\n\n"),
        ("bank.xml", "<quiz>{}<question type='category'/></quiz>", "<question type='essay'/>"),
    ],
)
def test_a_file_with_one_question_too_many_is_refused_for_that(read, monkeypatch, name, around, each):
    monkeypatch.setattr(checking, "MOST_QUESTIONS", 3)
    read(name, around.format(each * 3))
    with pytest.raises(Refused, match="more than 3 questions"):
        read(name, around.format(each * 4))
