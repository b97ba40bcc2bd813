import random
from dataclasses import replace

import pytest

from notions.authoring.responses import respond
from notions.course.blanks import with_blanks
from notions.course.grading import is_correct
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.formats.folder.reader import read_course
from notions.formats.folder.writer import folder_files
from notions.plain import converter, to_json
from tests.notions import shapes


@pytest.fixture
def course(tmp_path):
    return shapes.course(tmp_path)


@pytest.fixture
def named(course):
    return {question.id: question for question in course.questions}


def test_a_question_of_the_released_version_keeps_its_version():
    question = Question("q", "c", "single", "Which?", (Choice("b", True), Choice("a")))
    assert question.version == "e8005440.a9be8611"


@pytest.mark.parametrize("unfinished", [False, True])
def test_every_shape_comes_back_from_its_folder_and_its_json(course, tmp_path, unfinished):
    if unfinished:
        course = replace(course, questions=tuple(replace(q, explanation="$\\nope$") for q in course.questions))
    files = folder_files(course)
    written = files["questions/shapes.toml"].decode()
    assert (written.count("A taxi costs"), "verbatim" in written) == (1, False)
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    assert read_course(tmp_path) == course
    assert all(converter.loads(to_json(question), Question) == question for question in course.questions)


def test_a_new_order_or_a_new_key_in_a_gap_is_a_new_item_and_a_reworded_passage_is_not(named):
    gaps, ordering, part = named["gaps"], named["ordering"], named["taxi-a"]
    assert replace(ordering, choices=ordering.choices[::-1]).item != ordering.item
    assert replace(gaps, gaps=(*gaps.gaps[:2], replace(gaps.gaps[2], tolerance=1))).item != gaps.item
    reworded = replace(part, passage="A cab costs 4 euros, and 2 a kilometre.")
    assert reworded.item == part.item
    assert reworded.version != part.version


def test_guessing_floors(named):
    assert [named[id].guessing_floor for id in ("gaps", "ordering", "card")] == [0, 1 / 23, 0]
    assert replace(named["gaps"], gaps=named["gaps"].gaps[:1] * 2).guessing_floor == pytest.approx(1 / 9)


def test_every_gap_must_be_right(named):
    three = Choice("three").id
    assert is_correct(named["gaps"], (three, "Equilateral", "60.0"), "en")
    for response in (three, "equilateral", "61"), (three, "equilateral"), (three, "equilateral", "60", ""), ():
        assert not is_correct(named["gaps"], response, "en")


@pytest.mark.parametrize("correct", [True, False])
def test_simulated_students_can_answer_every_shape(course, correct):
    rng = random.Random(1)
    assert all(is_correct(q, respond(q, correct, rng), "en") == correct for q in course.questions * 20)


def test_a_blank_suits_words_and_formulas():
    assert with_blanks("From $5 [[1]] $10: $x=[[2]]$") == r"From $5 ___(1)___ $10: $x={\underline{\;(2)\;}}$"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("[[2]]", "[[4]]", r"its text has \[\[4]], but it has no gap 4"),
        ("is [[2]]", "is [[2]] or [[2]]", r"must have \[\[2]] once"),
        ('"three", correct = true', '"three"', "in gap 1, it has no key"),
        ("{ answer = 60 }", "{ answer = 60, sealed = true }", "in gap 3, “sealed” belongs to the whole question"),
        ("{ answer = 60 }", '{ kind = "card", back = "60" }', "gap 3 must be typed"),
        (', "45%", "a half"', "", "from 3 to 12 items"),
        ('"45%"', '"0.3"', "two of its items are the same"),
        ('kind = "card"', 'kind = "card"\nreserved = true', "cannot be kept for tests"),
        ('id = "taxi"', 'id = "cab"', "no .* has the id “taxi”"),
    ],
)
def test_a_faulty_shape_is_refused_with_its_cause(tmp_path, old, new, said):
    with pytest.raises(Refused, match=said):
        shapes.course(tmp_path, shapes.QUESTIONS.replace(old, new))
