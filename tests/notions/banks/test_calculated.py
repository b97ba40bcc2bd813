"""Moodle's calculated questions. Expected keys are worked out here in plain Python."""

import math
import re

import pytest

from notions.course.grading import is_correct
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.xml_tree import parse_xml

SETS = {"a": [3, 12.5, -4], "min": [2, 4, 8]}


def read(text, *answers, type="calculated", sets=SETS, more="", language="en"):
    datasets = "".join(
        f"<dataset_definition><name><text>{name}</text></name><minimum><text>1.0</text></minimum>"
        "<maximum><text>2</text></maximum><decimals><text>1</text></decimals><dataset_items>"
        + "".join(
            f"<dataset_item><number>{n}</number><value>{value}</value></dataset_item>"
            for n, value in enumerate(values, 1)
        )
        + "</dataset_items></dataset_definition>"
        for name, values in sets.items()
    )
    xml = (
        f'<quiz><question type="{type}"><questiontext format="html"><text><![CDATA[{text}]]></text></questiontext>'
        f"{''.join(answers)}{more}<dataset_definitions>{datasets}</dataset_definitions></question></quiz>"
    )
    return read_moodle_xml(parse_xml(xml.encode(), "bank.xml"), language)


def answer(formula, tolerance=0.01, type=1, mark=100):
    return (
        f'<answer fraction="{mark}"><text>{formula}</text><tolerance>{tolerance}</tolerance>'
        f"<tolerancetype>{type}</tolerancetype><correctanswerformat>1</correctanswerformat>"
        "<correctanswerlength>2</correctanswerlength></answer>"
    )


def variants(bank):
    assert bank.skipped == []
    return bank.found[0].question.variants


def numbers_in(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"[-−]?\d+(?:\.\d+)?", text)]


@pytest.mark.parametrize(
    ("formula", "python"),
    [
        ("{a} - {min} - 7", lambda a, b: a - b - 7),
        ("{a}/{min}*3", lambda a, b: a / b * 3),
        ("-{a}**2", lambda a, b: -(a**2)),
        ("pow({a} + 1, 2) / pow(2, -{min})", lambda a, b: (a + 1) ** 2 * 2**b),
        ("log({min}) + LOG10({min}) + log(64, {min})", lambda a, b: math.log(b) + math.log10(b) + math.log(64, b)),
        ("sin(deg2rad({a})) * pi()", lambda a, b: math.sin(math.radians(a)) * math.pi),
        ("min({a}, {min}, 3) + round({a}/3, 1)", lambda a, b: min(a, b, 3) + round(a / 3, 1)),
        ("6.02e23 / {min} / 1.5e-7", lambda a, b: 6.02e23 / b / 1.5e-7),
        ("({a} + 1) * ({min} + 1)", lambda a, b: (a + 1) * (b + 1)),
    ],
)
def test_each_set_of_values_is_marked_within_one_per_cent(formula, python):
    asked = variants(read("<p>From {a} and {min}?</p>", answer(formula)))
    assert sorted(tuple(numbers_in(each.text)) for each in asked) == [(-4, 8), (3, 2), (12.5, 4)]
    for each in asked:
        value = python(*numbers_in(each.text))
        marks = [is_correct(each, (f"{value * share:.8e}",), "en") for share in (0.989, 0.991, 1.009, 1.011)]
        assert marks == [False, True, True, False]


def test_a_nominal_tolerance_a_unit_and_help_are_kept():
    more = "<units><unit><unit_name>m</unit_name></unit></units><hint><text>Twice is {={a}*2}.</text></hint>"
    bank = read(r"Halve \(\frac{{a}}{1}\) m.", answer("{a}/2", 0.5, 2), answer("{a}", mark=0), more=more)
    asked = next(each for each in variants(bank) if "12.5" in each.text)
    assert (asked.text, asked.hints) == (r"Halve $\frac{12.5}{1}$ m.", ("Twice is 25.",))
    assert [is_correct(asked, (typed,), "en") for typed in ("675 cm", "6.76", "12.5")] == [True, False, False]


def test_with_no_tolerance_the_key_is_as_moodle_shows_it():
    assert {each.choices[0].text for each in variants(read("{a}/3?", answer("{a}/3", 0)))} == {"1.00", "4.17", "-1.33"}


def test_choices_are_worked_out_in_the_course_s_language_and_a_clash_is_left_out():
    answers = answer("{={a}*{min}} cm"), answer("{={a}*2} cm", mark=0)
    bank = read("{a} × {min}", *answers, type="calculatedmulti", language="fr")
    shown = {each.text: [choice.text for choice in each.choices] for each in variants(bank)}
    assert shown == {"12,5 × 4": ["50,00 cm", "25,00 cm"], "−4 × 8": ["−32,00 cm", "−8,00 cm"]}
    assert "Choices 1 and 2 are equal" in bank.found[0].notes[0]


def test_without_sets_of_values_the_ranges_are_used():
    bank = read("Double {x}.", answer("2*{x}"), sets={"x": []})
    assert {numbers_in(each.text)[0] for each in variants(bank)} < {n / 10 for n in range(10, 21)}
    assert bank.found[0].notes == ("It lists too few sets of values, so they are drawn from its ranges.",)


@pytest.mark.parametrize("formula", ["{a}^2", "{a} % 2", "{b}", "system('ls')", "{a}.real", "True", "(" * 300, ""])
def test_a_formula_that_would_be_misread_is_named(formula):
    (skipped,) = read("{a}?", answer(formula)).skipped
    assert f"cannot work out its formula “{formula[:60]}”" in skipped.reason


def test_a_question_with_no_values_is_named():
    assert "no values for its wildcards" in read("{a}?", answer("{a}"), sets={}).skipped[0].reason
