"""Question tables."""

from datetime import date, time

import pytest

from notions.formats.banks.sheets.columns import UnknownColumns
from notions.formats.banks.sheets.reader import read_sheets
from notions.formats.banks.sheets.template import template
from notions.formats.faults import BadFile
from notions.formats.text.markdown import images_of
from tests.workbooks import png, write_xlsx

HEADER = ["Question", "Choice A", "Choice B", "Choice C", "Answer"]
TOP = ",".join(HEADER)


@pytest.fixture
def csv(tmp_path):
    def read(*lines, encoding="utf-8", **options):
        (tmp_path / "bank.csv").write_text("\n".join(lines), encoding=encoding)
        return read_sheets(tmp_path / "bank.csv", **options)

    return read


@pytest.fixture
def xlsx(tmp_path):
    return lambda *rows, **options: read_sheets(write_xlsx(tmp_path / "bank.xlsx", {"Sheet1": rows}), **options)


def keys(bank):
    return [[choice.text for choice in found.question.choices if choice.correct] for found in bank.found]


def test_the_template_imports_with_one_question_of_each_kind(tmp_path):
    (tmp_path / "template.xlsx").write_bytes(template())
    bank = read_sheets(tmp_path / "template.xlsx", "fr")
    assert [f.question.kind for f in bank.found] == ["single", "multiple", "truefalse", "numeric", "short", "matching"]
    assert keys(bank)[:5] == [["3/4"], ["2", "11"], ["True"], ["0.667"], ["numerator", "the numerator"]]
    assert (bank.found[3].question.tolerance, bank.found[5].question.choices[1].match) == (0.005, "6")
    assert (bank.skipped, [found.notes for found in bank.found]) == ([], [()] * 6)


@pytest.mark.parametrize("key", ["B", "b)", "2", "2.0", "Paris", " paris", "Option B", "Choice 2", "B. Paris"])
def test_the_key_is_a_letter_a_number_or_the_text(csv, key):
    assert keys(csv(TOP, f"Capital?,Lyon,Paris,Nice,{key}")) == [["Paris"]]


@pytest.mark.parametrize("key", ['"1,3"', "A;C", "AC", "a and c", "Lyon | Nice", "1.3"])
def test_several_keys_make_a_multiple_question(csv, key):
    bank = csv(TOP, f"South?,Lyon,Paris,Nice,{key}")
    assert (keys(bank), bank.found[0].question.kind) == ([["Lyon", "Nice"]], "multiple")


@pytest.mark.parametrize("key", ["", "D", "4", "Rome", "B. Nice"])
def test_a_key_that_names_no_choice_is_never_guessed(csv, key):
    bank = csv(TOP, f"Capital?,Lyon,Paris,Nice,{key}")
    assert (bank.found, [skipped.where for skipped in bank.skipped]) == ([], ["row 2"])


def test_a_key_that_could_be_a_place_or_a_value_goes_by_the_rest_of_its_column(csv):
    unclear, by_place, by_text = "1+1?,2,3,4,2", "Capital?,Lyon,Paris,Nice,2", "Capital?,Lyon,Paris,Nice,Paris"
    assert "could be" in csv(TOP, unclear).skipped[0].reason
    assert keys(csv(TOP, unclear, by_place))[0] == ["3"]
    assert keys(csv(TOP, unclear, by_text))[0] == ["2"]
    assert [skipped.where for skipped in csv(TOP, unclear, by_place, by_text).skipped] == ["row 2"]
    assert keys(csv(TOP + " text", unclear)) == [["2"]]
    assert keys(csv(TOP, "2+3?,5,6,7,3", by_text)) == [["Paris"]]


def test_choices_counted_from_zero_are_asked_about(csv):
    rows = "Capital?,Lyon,Paris,Nice,1", "Rhône?,Lyon,Paris,Nice,0"
    with pytest.raises(UnknownColumns, match="from 0"):
        csv(TOP, *rows)
    assert keys(csv(TOP, *rows, columns={"Answer": "key_index"})) == [["Paris"], ["Lyon"]]


def test_letters_follow_the_headings_across_gaps_and_moved_columns(csv):
    assert keys(csv("Answer,C,Question,A,B", "C,Nice,Coast?,Lyon,", "A,Nice,Rhône?,Lyon,Paris")) == [["Nice"], ["Lyon"]]


def test_a_right_answer_may_stand_beside_wrong_ones(csv):
    (found,) = csv("Question,Correct answer,Wrong answer 1,Wrong answer 2", "1+1?,2,1,3").found
    assert [(choice.text, choice.correct) for choice in found.question.choices] == [("2", 1), ("1", 0), ("3", 0)]


def test_a_french_file_with_a_title_semicolons_and_decimal_commas(csv):
    lines = "Contrôle n° 1;;", "", "Énoncé;Bonne réponse;Tolérance", r"À 9:00, \(\frac{1}{2}\) égale ?;0,5;0,01"
    (found,) = csv(*lines, encoding="cp1252", language="fr").found
    assert (found.where, found.question.text) == ("row 4", r"À 9:00, $\frac{1}{2}$ égale ?")
    assert (found.question.choices[0].text, found.question.tolerance) == ("0.5", 0.01)


def test_unknown_headings_come_back_with_samples_and_guesses_and_can_be_mapped(csv):
    lines = "Item;opt1;opt2;;Solution", "Capital?;Lyon;Paris;Nice;3"
    with pytest.raises(UnknownColumns) as asked:
        csv(*lines)
    guesses = {"Item": "text", "opt1": "choice", "opt2": "choice", "(column D)": "", "Solution": "key"}
    assert (asked.value.guesses, asked.value.rows) == (guesses, [["Capital?", "Lyon", "Paris", "Nice", "3"]])
    assert keys(csv(*lines, columns=guesses | {"(column D)": "choice"})) == [["Nice"]]


def test_choices_under_unknown_headings_do_not_turn_the_key_into_a_typed_answer(csv):
    with pytest.raises(UnknownColumns):
        csv("Question,First,Second,Answer", "Capital?,Lyon,Paris,B")


def test_a_first_question_taken_for_headings_is_listed(csv):
    columns = {"Capital?": "text", "Lyon": "choice", "Paris": "choice", "B": "key"}
    bank = csv("Capital?,Lyon,Paris,B", "Coast?,Nice,Lyon,A", columns=columns)
    assert (keys(bank), [skipped.where for skipped in bank.skipped]) == ([["Nice"]], ["row 1"])


def test_each_faulty_row_is_listed_and_the_others_are_read(csv):
    rows = "essay,Discuss.,,,,x", ",Big, or small?,a,b,c,A", ",Sum?,#NAME?,b,c,A", ",Lost?,,,,B", ",Fine?,x,y,z,C"
    bank = csv("Type," + TOP, *rows)
    assert (keys(bank), [skipped.where for skipped in bank.skipped]) == ([["z"]], ["row 2", "row 3", "row 4", "row 5"])


def test_an_open_quotation_mark_cannot_swallow_the_rows_after_it(csv):
    with pytest.raises(BadFile, match="row 2"):
        csv(TOP, '"One?,a,b,c,A', "Two?,a,b,c,A")


def test_a_fraction_turned_into_a_date_is_flagged_in_a_workbook_and_in_its_csv(csv, xlsx):
    cells = date(2026, 3, 4), time(3, 4), date(1940, 3, 1), date(1989, 7, 14)
    bank = xlsx(HEADER, *(["Which?", cell, "2", "", "A"] for cell in cells))
    assert [skipped.where for skipped in bank.skipped] == [f"sheet Sheet1, row {row}" for row in (2, 3, 4)]
    assert "“Choice A” holds the date 2026-03-04" in bank.skipped[0].reason
    assert (keys(bank), len(bank.found[0].notes)) == ([["1989-07-14"]], 1)
    assert len(csv(TOP, *(f"Which?,{cell},2,,A" for cell in ("04-Mar", "Mar-40", "04-mars", "4. Mär"))).skipped) == 4
    assert "3/4" in csv(TOP, "Which?,03/04/2026,2,,A").found[0].notes[0]


def test_numbers_read_as_the_sheet_shows_them(xlsx):
    shown = [(0.5, "0%"), (1.75, "# ?/?"), (2.5, '"$"#,##0.00')]
    bank = xlsx(
        HEADER, ["Which?", *shown, "A"], ["Sum?", "", "", "", 1.234], ["Sum?", 0.1 + 0.2, 1, 2, "A"], language="fr"
    )
    assert [choice.text for choice in bank.found[0].question.choices] == ["50%", "1 3/4", "$2.50"]
    assert keys(bank)[1:] == [["1.234"], ["0.3"]]


def test_sheets_are_chapters_and_no_sheet_vanishes(tmp_path):
    table = [HEADER, ["Which?", "x", "y", "z", "A"]]
    sheets = {"Algebra": table, "Help": [["Fill it in."]], "Old": table, "Empty": [], "Sheet2": table}
    bank = read_sheets(write_xlsx(tmp_path / "bank.xlsx", sheets, hidden=["Old"]))
    assert [found.question.chapter for found in bank.found] == ["Algebra", ""]
    assert [skipped.where for skipped in bank.skipped] == ["sheet Help", "sheet Old"]


def test_pasted_pictures_go_with_their_cells(xlsx):
    bank = xlsx(HEADER, ["Which?", png("blue"), "none", "", "A"], [png("red")], [], [], [png("green")])
    question = bank.found[0].question
    shown = [[bank.media[name] for name in images_of(text)] for text in question.texts]
    assert shown == [[png("red")], [png("blue")], []]
    assert [skipped.where for skipped in bank.skipped] == ["sheet Sheet1, row 6"]
