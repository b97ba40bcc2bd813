"""Hints and worked steps in the studio."""

from dataclasses import replace

import pytest

from notions.course.question import Choice, Question, Step
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from tests import builders
from tests.server.studio.authoring import Author

ODD = Question("", "", "single", " Which? ", (Choice("* a\nb", feedback="No."), Choice("c", True)), hints=("a\n\nb",))


@pytest.fixture
def eve(sums):
    with editing(sums):
        put_questions(sums, [builders.question("q", hints=("One ", "Two"), steps=(Step("Look."), Step.asking(ODD)))])
    return Author(sums)


def test_help_that_is_not_touched_is_kept_exactly_even_when_it_moves(eve, sums):
    before, sheet = draft_question(sums, "q"), eve.open("question", question="q")
    sheet.send()
    assert draft_question(sums, "q") == before
    rows = sheet.send(eve.at("question/help"), help="step up 1").text
    assert rows.index("Which?") < rows.index("Look.")
    saved = sheet.send(**{name: values[::-1] for name, values in sheet.fields.items() if name.startswith("step-")})
    assert draft_question(sums, "q") == replace(before, steps=before.steps[::-1])
    assert "Saved in the draft." in saved.text


def test_steps_of_each_simple_kind_are_written_and_previewed(eve, sums):
    keys = {"": "", "numeric": "1,500", "single": "a\n* b", "truefalse": "False", "matching": "a -> 1\nb -> 2"}
    typed = {"text": ["Tell <b>", *"ABCD"], "kind": list(keys), "key": list(keys.values()), "was": ""}
    typed |= {"tolerance": ["", "1/2"], "hints": ["", "x\r\n\r\ny"]}
    form, sheet = {f"step-{name}": values for name, values in typed.items()}, eve.open("question", question="q")
    preview = sheet.send(eve.at("question/preview"), hints=["", "**New**"], **form).text
    shown = ("<strong>New</strong>", "Tell &lt;b&gt;", "1500 ± 0.5", "Step 5", "Keeps its statistics")
    assert [each for each in shown if each not in preview] == []
    assert "Step 2: the answer is “many”" in sheet.send(**form | {"step-key": ["", "many"]}).text
    sheet.send(**form)
    told, number, single, truth, pairs = (step.asks for step in draft_question(sums, "q").steps)
    assert (told, number) == (None, Question("", "", "numeric", "", (Choice("1500", True),), "", 0.5, hints=("x", "y")))
    assert [[each.correct for each in asked.choices] for asked in (single, truth)] == [[False, True]] * 2
    assert pairs.choices == (Choice("a", True, match="1"), Choice("b", True, match="2"))


def test_the_publish_page_warns_only_of_a_release_that_older_apps_cannot_use(eve, sums):
    assert "Older phone apps cannot use this release, because it has: hints, worked steps." in _changes(eve)
    eve.open("question", question="q").send(**{"hints": "", "step-text": "", "step-kind": ""})
    assert ("Publish to students" in _changes(eve), "Older" in _changes(eve)) == (True, False)


def test_older_apps_are_warned_of_only_by_the_release_that_leaves_them_behind(eve, sums, cinq):
    assert cinq("publish", "sums")["advice"][0].startswith("Older phone apps")
    with editing(sums):
        put_questions(sums, [builders.question("r")])
    assert ("Publish to students" in _changes(eve), "Older" in _changes(eve)) == (True, False)


def _changes(eve):
    while "Check it again" in (text := eve.open("publish/changes").text):
        pass
    return text
