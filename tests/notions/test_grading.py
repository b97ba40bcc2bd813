import random
from dataclasses import replace
from fractions import Fraction

import pytest

from notions.authoring.responses import respond
from notions.course.grading import check_readable, is_correct, pairing
from notions.course.numbers import read_number
from notions.course.question import Choice
from notions.errors import Refused
from tests.builders import question

A, B, C = Choice("a", True, match="1"), Choice("b", True, match="2"), Choice("c")
YES, NO = Choice("True", True), Choice("False")


def typed(kind, *keys, **fields):
    return question("q", kind=kind, choices=tuple(Choice(key, True) for key in keys), **fields)


KINDS = {
    "single": question("q", choices=(A, C)),
    "multiple": question("q", kind="multiple", choices=(A, B, C)),
    "truefalse": question("q", kind="truefalse", choices=(YES, NO)),
    "numeric": typed("numeric", "0.3", tolerance=0.1),
    "short": typed("short", "l'été", "x - 1"),
    "matching": question("q", kind="matching", choices=(A, B)),
}


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("single", [[A.id]], [[C.id], [A.id, C.id], ["a"]]),
        ("multiple", [[A.id, B.id], [B.id, A.id]], [[A.id], [A.id, A.id], [A.id, B.id, C.id]]),
        ("truefalse", [[YES.id]], [[NO.id], [YES.id, NO.id]]),
        ("numeric", [["0.4"], ["0,2"], ["1/3"]], [["0.41"], ["-0.3"], ["many"], ["0.3", "7"]]),
        ("short", [["  L'ÉTÉ "], ["l’été"], ["l'e\u0301te\u0301"], ["x − 1"]], [["l'ete"], ["x + 1"]]),
        ("matching", [[pairing(B, B), pairing(A, A)]], [[pairing(A, B), pairing(B, A)], [pairing(A, A)]]),
    ],
)
def test_each_kind_is_graded_and_a_skip_is_never_right(kind, right, wrong):
    assert all(is_correct(KINDS[kind], tuple(response), "en") for response in right)
    assert not any(is_correct(KINDS[kind], tuple(response), "en") for response in [*wrong, []])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("correct", [True, False])
def test_a_simulated_student_answers_as_meant(kind, correct):
    assert is_correct(KINDS[kind], respond(KINDS[kind], correct, random.Random(1)), "fr") == correct


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("0,5", "en", "1/2"),
        ("0,5", "fr", "1/2"),
        ("0.5", "fr", "1/2"),
        ("16,000", "en", "16000"),
        ("16,000", "fr", "16"),
        ("16 000", "fr", "16000"),
        ("1,500", "es", "3/2"),
        ("1,500", "es-MX", "1500"),
        ("1.500", "de-CH", "3/2"),
        ("1.234,5", "de", "2469/2"),
        ("1,234.5", "fr", "2469/2"),
        ("−1 1/2", "en", "-3/2"),
        ("1½", "en", "3/2"),
        ("１２", "ja", "12"),
        ("٣٫٥", "ar", "7/2"),
        ("2e-3", "en", "1/500"),
    ],
)
def test_numbers_are_read_by_the_courses_language(text, language, value):
    assert read_number(text, language) == Fraction(value)


def test_sixteen_thousand_is_not_sixteen():
    assert not is_correct(typed("numeric", "16"), ("16,000",), "en")


@pytest.mark.parametrize("text", ["16.000", "", "1/0", "2²", "5₂", "1 000/3", "1,2,3", "nan", "1e999", "9" * 5000])
def test_an_unclear_number_is_asked_for_again(text):
    with pytest.raises(Refused):
        check_readable(KINDS["numeric"], (text,), "fr")


def test_a_blank_is_asked_for_again_but_a_skip_is_taken():
    check_readable(KINDS["short"], (), "en")
    with pytest.raises(Refused):
        check_readable(KINDS["short"], (" ",), "en")


def test_the_guessing_floor_is_the_chance_of_a_blind_guess():
    assert [q.guessing_floor for q in KINDS.values()] == pytest.approx([1 / 2, 1 / 7, 1 / 2, 0, 0, 1 / 2])
    two_alike = replace(KINDS["matching"], choices=(A, B, Choice("c", True, match="2")))
    assert two_alike.guessing_floor == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("edit", "keeps_statistics"),
    [
        ({"text": "Reworded?"}, True),
        ({"explanation": "Clearer."}, True),
        ({"difficulty": "hard"}, True),
        ({"choices": (C, A)}, True),
        ({"choices": (A, replace(C, feedback="No."))}, True),
        ({"choices": (replace(A, correct=False), replace(C, correct=True))}, False),
        ({"choices": (A, C, Choice("d"))}, False),
        ({"kind": "multiple"}, False),
        ({"tolerance": 1}, False),
    ],
)
def test_every_edit_is_a_new_version_but_a_wording_fix_keeps_its_statistics(edit, keeps_statistics):
    edited = replace(KINDS["single"], **edit)
    assert edited.version != KINDS["single"].version
    assert (edited.item == KINDS["single"].item) == keeps_statistics
