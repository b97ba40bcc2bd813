"""Each shape of question in the real window, on the smallest phone with the largest text."""

import random
from dataclasses import replace

import pytest

from mobile_app.screens.settings import TEXT_SCALES, Preferences
from notions.authoring.responses import respond
from notions.course.question import Choice
from tests import builders
from tests.mobile_app.test_every_screen import assert_it_fits
from tests.mobile_app.test_screens import go_on, start_quiz
from tests.notions import shapes
from tests.screenshots import keep_picture


@pytest.fixture
def quiz_of(window, offline, tmp_path):
    """Call it with ids of the shapes' questions, or with questions, for an app that will ask just those."""
    before, window.size = window.size, (320, 568)
    named = {each.id: replace(each, chapter="doubling") for each in shapes.course(tmp_path / "course").questions}
    yield lambda *asked: offline(
        builders.course(questions=tuple(named.get(each, each) for each in asked or named)),
        preferences=Preferences(False, max(TEXT_SCALES), "en"),
    )
    window.size = before


def look_at(finger, name):
    assert_it_fits(finger.screen, name)
    keep_picture(f"kivy {name}", finger.screenshot)


def is_in_view(finger, words):
    view, widget = finger.screen.scroll, finger.find(words)
    return view.y <= widget.to_window(*widget.pos)[1] <= view.y + view.height - widget.height


@pytest.mark.parametrize("correct", [True, False])
def test_a_quiz_of_every_shape_is_taken_offline_and_looked_back_at(quiz_of, correct):
    with quiz_of() as finger:
        start_quiz(finger)
        for _ in range(5):
            question = finger.sitting.question
            look_at(finger, f"{question.id} asked")
            if question.kind == "card":
                assert "One with exactly two factors." not in finger.words()
                finger.tap("Turn the card")
                assert is_in_view(finger, "One with exactly two factors.")
                look_at(finger, "card turned")
                finger.tap("I knew it" if correct else "Not yet")
                continue
            assert ("16" in finger.words()) == (question.id == "taxi-b")
            finger.give(respond(question, correct, random.Random(0)))
            look_at(finger, f"{question.id} filled")
            finger.tap("Check")
            look_at(finger, f"{question.id} {correct}")
            assert correct or is_in_view(finger, "Right answer")
            go_on(finger)
        finger.find(f"{5 * correct} of 5 right")
        finger.tap("See my answers")
        finger.tap("What came before")
        finger.find("A taxi costs")


def test_items_are_ordered_by_keyboard_and_one_can_be_taken_back(quiz_of, window):
    with quiz_of("ordering") as finger:
        start_quiz(finger)
        (ordering,) = finger.screen.inputs
        for key in (274, 32, 32, 273, 273, 32):  # down, and Space twice; up to the first, and Space
            window.dispatch("on_key_down", key, 0, "", [])
        assert list(ordering.entered.values()) == [[], ["1"], [], []]
        for key in (13, 32, 32, 32, 13):  # Enter does nothing until all are placed
            assert not finger.sitting.answers
            window.dispatch("on_key_down", key, 0, "", [])
        assert len(finger.sitting.answers[0].response) == 4


def test_the_right_answer_stays_in_view_above_a_long_explanation(quiz_of):
    with quiz_of(builders.question("q", "doubling", explanation="Think again. " * 60)) as finger:
        start_quiz(finger)
        finger.give(respond(finger.sitting.question, False, random.Random(0)))
        finger.tap("Check")
        look_at(finger, "long explanation")
        assert is_in_view(finger, "Right answer")


def test_a_skipped_matching_question_shows_its_pairs_without_crosses(quiz_of):
    pairs = tuple(Choice(prompt, True, match=match) for prompt, match in [("cat", "kitten"), ("dog", "puppy")])
    with quiz_of(replace(builders.question("q", "doubling"), kind="matching", choices=pairs)) as finger:
        start_quiz(finger)
        finger.tap("Skip")
        look_at(finger, "skipped matching")
        assert is_in_view(finger, "kitten")
        assert "cross" not in [getattr(widget, "name", "") for widget in finger.screen.body.walk(restrict=True)]
