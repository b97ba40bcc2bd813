"""Variables, and the rules for typed answers, in the studio."""

from dataclasses import replace

import pytest

from notions.course.grading import is_correct
from notions.course.marking import Marking
from notions.formats.folder.reader import read_course
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.run.demo.school import SAMPLE_COURSE
from tests.server.studio.authoring import Author


@pytest.fixture
def eve(sums):
    return Author(sums)


def written(eve, kind, **fields):
    sheet = eve.open("question", kind=kind)
    return draft_question(eve.course, sheet.send(**fields).fields["id"][0])


def test_a_question_with_variables_is_written_and_opens_as_it_was_written(eve, sums):
    sums.language = "fr"
    sums.save()
    question = written(eve, "numeric", text="La moitié de <<a>> ?", answer_text="<<0.5a>>", variables="a = 3 to 5")
    assert {q.text: q.choices[0].text for q in question.variants} == {
        "La moitié de 3 ?": "1.5",
        "La moitié de 4 ?": "2",
        "La moitié de 5 ?": "2.5",
    }
    sheet = eve.open("question", question=question.id)
    assert (sheet.fields["answer-text"], sheet.fields["variables"]) == (["<<0.5a>>"], ["a = 3 to 5"])
    assert "It has 3 variants" in sheet.text
    sheet.send(text="Que vaut la moitié de <<a>> ?")
    reworded = draft_question(sums, question.id)
    assert (reworded.item, {q.text[:8] for q in reworded.variants}) == (question.item, {"Que vaut"})


def test_the_preview_warns_of_clashing_choices_and_names_a_fault(eve):
    sheet = eve.open("question", kind="single")
    typed = {"text": "Square <<a>>.", "choice_text": ["<<a^2>>", "<<2a>>"], "choice_correct": "0"}
    clash = sheet.send(eve.at("question/preview"), variables="a = 1 to 6", **typed).text
    assert "Choices 1 and 2 are equal. Draws left out for this: 1, such as a = 2." in clash
    assert "not among the variables: b" in sheet.send(eve.at("question/preview"), variables="b = 1 to 6", **typed).text


def test_a_question_whose_variables_are_at_fault_is_kept_to_be_mended(eve):
    question = written(eve, "numeric", text="Double <<a>>.", answer_text="<<2a>>", variables="a = 5 to 1")
    sheet = eve.open("question", question=question.id)
    assert "A range must go upwards" in sheet.text
    sheet.send(variables="a = 1 to 5")
    assert len(draft_question(eve.course, question.id).variants) == 5


def test_saving_a_sample_question_untouched_changes_nothing_and_an_edit_changes_only_that(eve, sums):
    chapter = sums.chapters.first().key
    shapes = {(q.kind, bool(q.variation), bool(q.steps), q.marking): q for q in read_course(SAMPLE_COURSE).questions}
    questions = [replace(q, chapter=chapter, notions=(), after="") for q in shapes.values()]
    with editing(sums):
        put_questions(sums, questions)
    for question in questions:
        sheet = eve.open("question", question=question.id)
        assert "Nothing had changed" in sheet.send().text, question.id
        sheet.send(reserved="on")
        assert draft_question(sums, question.id) == replace(question, reserved=True)


def test_a_form_a_unit_and_the_rule_for_capitals_are_written(eve):
    algebra = written(eve, "expression", text="Factorise.", answer_text="(x+1)(x+2)", form="factorised", unit="cm")
    assert algebra.marking == Marking("factorised")
    assert [is_correct(algebra, (typed,), "en") for typed in ("(2+x)(x+1)", "x^2+3x+2")] == [True, False]
    speed = written(eve, "numeric", text="How fast?", answer_text="10", unit="m/s", unit_required="on")
    assert [is_correct(speed, (typed,), "en") for typed in ("36 km/h", "10")] == [True, False]
    symbol = written(eve, "short", text="Helium?", answer_text="He", case="count")
    assert [is_correct(symbol, (typed,), "en") for typed in ("He", "he")] == [True, False]
