import random

import pytest

from notions.errors import Refused
from notions.formats.folder.question_file import read_question
from notions.quiz.choice_order import letter_of, shown_choices


def written(*texts, **fields):
    choices = [{"text": text, "correct": place == 0} for place, text in enumerate(texts)]
    return read_question({"id": "q", "text": "Which?", "choices": choices} | fields, "adding", "en")


def orders(question):
    return {tuple(choice.text for choice in shown_choices(question, random.Random(seed))) for seed in range(300)}


@pytest.mark.parametrize(
    "last",
    [
        "All of the above", "None of these.", "**none of the above**", "All the above answers", "Both", "Neither",
        "Both are true", "None of them is prime", "All answers are correct", "Toutes les réponses ci-dessus",
        "Aucune de ces réponses", "Aucune des propositions précédentes", "Ni l’un ni l’autre", "Les deux", "Aucun",
    ],
)  # fmt: skip
def test_a_choice_about_the_others_stays_last_while_they_move(last):
    shown = orders(written("2", "3", "5", last))
    assert {order[-1] for order in shown} == {last}
    assert len(shown) == 6


@pytest.mark.parametrize(
    "last", ["All angles are equal", "All above 90°", "Both sides double", "Tous les carrés", "$A$ and $B$", "P and Q"]
)
def test_other_choices_take_every_place(last):
    assert len(orders(written("2", "3", "5", last))) == 24


def test_all_of_the_above_keeps_the_same_choices_above_it():
    assert {order[2:] for order in orders(written("2", "3", "All of the above", "7"))} == {("All of the above", "7")}


@pytest.mark.parametrize(
    "last", ["Both A and B", "A, B and C", "(a) or (c)", "B only", "Neither A nor B", "Réponses A et C", "Ni A ni B"]
)
def test_naming_choices_by_letter_keeps_the_order_and_shows_the_letters(last):
    question = written("2", "3", "5", last)
    assert orders(question) == {("2", "3", "5", last)}
    assert [letter_of(question, choice) for choice in question.choices] == ["A", "B", "C", "D"]


@pytest.mark.parametrize("texts", [("A and B", "B and C", "A and C"), ("B", "A", "A and B")])
def test_letters_that_are_points_are_not_taken_for_choices(texts):
    question = written(*texts)
    assert len(orders(question)) == 6
    assert letter_of(question, question.choices[0]) == ""


def test_the_author_has_the_last_word():
    assert orders(written("2", "3", "5", shuffle=False)) == {("2", "3", "5")}
    assert len(orders(written("2", "3", "A and B", shuffle=True))) == 6
    with pytest.raises(Refused, match="shuffle"):
        read_question({"id": "q", "text": "?", "kind": "short", "answer": "x", "shuffle": False}, "adding", "en")


def test_keeping_the_order_keeps_the_statistics():
    assert written("2", "3", shuffle=False).item == written("2", "3").item
