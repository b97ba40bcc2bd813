"""A bank's typed keys keep what their author meant: their form, their capitals, their unit."""

import pytest

from notions.course.content import Chapter, Course
from notions.course.grading import mark
from notions.course.marking import Marking
from notions.course.question import Choice, Question
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.sheets.reader import read_sheets
from notions.formats.banks.xml_tree import parse_xml
from tests.notions.banks.test_text_banks import answer, moodle


def verdicts(bank, *typed):
    (found,) = bank.found
    return [mark(found.question, (each,), "en").verdict for each in typed]


@pytest.mark.parametrize(
    ("row", "right", "other", "verdict"),
    [
        ("Simplify 6/8.,3/4", "3/4", "6/8", "again"),
        ("Write 0.2 as a fraction.,1/5", "1 / 5", "0.2", "again"),
        ("Bond's number?,007", "007", "7", "wrong"),
        ("Half of 3?,1.5", "3/2", "15", "wrong"),
        ("Factorise x^2+19x+48.,(x+16)(x+3)", "(x + 3)(x + 16)", "x^2+19x+48", "again"),
        (r"Halve x.,$\frac{x}{2}$", "0.5x", "2x", "wrong"),
    ],
)
def test_a_table_s_key_keeps_its_form(tmp_path, row, right, other, verdict):
    (tmp_path / "bank.csv").write_text(f"Question,Answer\n{row}")
    assert verdicts(read_sheets(tmp_path / "bank.csv"), right, other) == ["right", verdict]


def test_a_table_can_give_a_unit(tmp_path):
    (tmp_path / "bank.csv").write_text("Question,Answer,Answer unit,Unit required\nHow far?,1.5,km,yes")
    assert verdicts(read_sheets(tmp_path / "bank.csv"), "1500 m", "1.5", "1.5 m") == ["right", "again", "wrong"]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [("10<sup>3</sup>", "10³", "103"), ("1<sup>st</sup>", "1st", "1"), ("H<sub>2</sub>O", "H2O", "HO")],
)
def test_markup_in_a_key_is_read_as_it_looks(key, right, wrong):
    assert verdicts(moodle("shortanswer", "What?", answer(key, 100)), right, wrong) == ["right", "wrong"]


def test_moodle_s_rule_for_capitals_is_kept():
    bank = moodle("shortanswer", "Which country?", answer("Turkey", 100), answer("turkey", 0), "<usecase>1</usecase>")
    assert verdicts(bank, "Turkey", "turkey") == ["right", "wrong"]


@pytest.mark.parametrize(
    ("kind", "key", "marking"),
    [
        ("expression", "(x+1)(x+2)", Marking("factorised")),
        ("expression", "2x", Marking()),
        ("numeric", "4500", Marking("2 significant figures", "m/s", unit_required=True)),
        ("short", "He", Marking(case=True)),
        ("short", "Co", Marking(case=False)),
    ],
)
def test_marking_goes_out_to_moodle_and_back(kind, key, marking):
    question = Question("q", "Sums", kind, "What?", (Choice(key, True),), marking=marking)
    course = Course("Maths", chapters=(Chapter("Sums", "Sums", 7),), questions=(question,))
    assert [found.question for found in read_moodle_xml(parse_xml(write_moodle_xml(course), "a.xml")).found] == [
        question
    ]
