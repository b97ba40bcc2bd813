from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest

from mobile_app.kivy_app.theme import use_look
from mobile_app.screens.blocks import MORE, TIMES_TEN
from mobile_app.screens.settings import TEXT_SCALES
from mobile_app.screens.studying.questions import Posed
from notions.course.grading import is_correct
from notions.course.richtext import plain_text
from notions.formats.folder.question_file import read_question
from notions.language import use_language
from tests import builders

PAIRS = {"A triangle whose sides are all equal": "equilateral", "Two equal sides": "isosceles", "None": "scalene"}


@dataclass
class Asked:
    question: object
    posed: Posed
    widget: object
    draw: object

    @property
    def response(self):
        return self.posed.response("q", self.widget.entered)


@pytest.fixture
def ask(window, settle):
    """Call it with a question's table for the way to answer it, on a page at the largest text size."""
    from mobile_app.kivy_app.drawing import Painter
    from mobile_app.kivy_app.widgets.page import Page

    def asked(**table):
        use_look(dark=False, text_scale=max(TEXT_SCALES))
        question = read_question({"id": "q", "text": "Which?"} | table, "adding", "fr")
        course = replace(builders.course(questions=(question,)), language="fr")
        posed, draw = Posed(builders.release(course), question, "secret"), Painter(list, list, list).draw
        window.add_widget(page := Page("Title"))
        page.add(widget := draw(posed.asking("q")[-1]))
        settle()
        return Asked(question, posed, widget, draw)

    return asked


def choices(*texts):
    return [{"text": text, "correct": place == 0} for place, text in enumerate(texts)]


def words(widget):
    return [plain_text(each.document) for each in widget.walk(restrict=True) if hasattr(each, "document")]


@pytest.mark.parametrize(("kind", "icons"), [("single", ["ring", "ring_on"]), ("multiple", ["box_on", "box_on"])])
def test_round_marks_hold_one_pick_and_square_marks_several(ask, tap, kind, icons):
    picking = ask(kind=kind, choices=choices("2", "3"))
    for option in picking.widget.options.values():
        tap(option)
    assert [option.icon.name for option in picking.widget.options.values()] == icons
    assert len(picking.response) == sum(icon.endswith("on") for icon in icons)


def test_lettered_choices_all_stay_when_the_key_is_shown(ask):
    picking = ask(choices=choices("Both B and C", "2", "3"))
    answer = SimpleNamespace(asked_for_help=False, response=(picking.question.choices[0].id,), correct=True)
    marked = map(picking.draw, picking.posed.answered(answer)[1:])
    assert [each for widget in marked for each in words(widget)] == ["A", "Both B and C", "B", "2", "C", "3"]


def test_true_and_false_are_translated_and_keep_their_order(ask):
    use_language("fr")
    assert words(ask(kind="truefalse", answer=False).widget) == ["Vrai", "Faux"]


@pytest.mark.parametrize(("keys", "answer"), [("−0,6\b5", -0.5), ("1 3/4", 1.75), (f"3{TIMES_TEN}8", 3e8)])
def test_the_keypad_types_negatives_decimals_and_fractions(ask, tap, keys, answer):
    typing = ask(kind="numeric", answer=answer)
    for key in keys:
        tap(typing.widget.keypad.keys[key])
    assert is_correct(typing.question, typing.response, "fr")
    assert min(min(key.size) for key in typing.widget.keypad.keys.values()) >= 48


def test_the_maths_keypad_has_the_questions_letters_and_shows_how_the_answer_is_read(ask, tap, settle):
    typing = ask(kind="expression", text="Solve $4k^2 < 1$.", answer="|k| < 1/2")
    keys = typing.widget.keypad.keys
    for key in f"2{MORE}|k{MORE}|{MORE}<1":
        tap(keys[key])
        settle()
    assert min(min(key.size) for key in keys.values()) >= 48
    assert typing.widget.reading.text == "Read as: 2|k| < 1"
    assert is_correct(typing.question, typing.response, "fr")


def test_a_match_can_be_changed_before_it_is_checked(ask, tap):
    matching = ask(kind="matching", pairs=[{"prompt": prompt, "match": match} for prompt, match in PAIRS.items()])
    matches = {words(option)[0]: option for option in matching.widget.matches.values()}
    assert min(option.width for option in matches.values()) > 300
    for match in ("scalene", "isosceles", "scalene"):
        assert not matching.widget.is_ready
        tap(matches[match])
    assert not is_correct(matching.question, matching.response, "fr")
    tap(matching.widget.prompts[0])
    tap(matches["equilateral"])
    assert is_correct(matching.question, matching.response, "fr")
