"""Hints and worked steps, as authors write them."""

import tomllib
from dataclasses import replace

import pytest

from notions.course.question import Choice, Question, Step
from notions.errors import Refused
from notions.formats.folder.question_file import read_question
from notions.formats.folder.verbatim_question import read_verbatim
from notions.formats.folder.writer import folder_files
from tests import builders

WRITTEN = """
id = 'q'
kind = 'numeric'
text = 'Solve $2x + 3 = 11$.'
answer = 4
hints = ['Undo the $+3$ first.', 'Then halve.']

[[steps]]
text = 'Take 3 from both sides.'

[[steps]]
kind = 'numeric'
text = 'What is $11 - 3$?'
answer = 8
hints = ['Count back.']

[[steps]]
text = 'What undoes doubling?'
choices = [{ text = 'Halving', correct = true }, { text = 'Squaring' }]
shuffle = false
"""


def read(text=WRITTEN):
    return read_question(tomllib.loads(text), "adding", "en")


def exported(question):
    (table,) = tomllib.loads(folder_files(builders.course(questions=(question,)))["questions/adding.toml"].decode())[
        "question"
    ]
    return table


def test_hints_and_steps_are_read_in_order_and_written_back_in_the_short_form():
    question = read()
    assert question.hints == ("Undo the $+3$ first.", "Then halve.")
    asked = Question("", "", "numeric", "What is $11 - 3$?", (Choice("8", True),), hints=("Count back.",))
    assert [step.question for step in question.steps[:2]] == [None, asked]
    assert {"Count back.", "Halving", "Take 3 from both sides."} <= set(question.texts)
    assert read_question(exported(question), "adding", "en") == question


def test_unfinished_steps_survive_an_export():
    keyless = Step.asking(Question("", "", "single", "Which?", (Choice("a"), Choice("b"))))
    question = replace(read(), steps=(Step(""), keyless))
    assert read_verbatim(exported(question), "adding") == (question, True)


def test_editing_help_keeps_the_item_and_a_question_without_help_keeps_its_version():
    plain = builders.question("q")
    helped = replace(plain, hints=("Look.",), steps=read().steps)
    assert (helped.item, helped.version != plain.version) == (plain.item, True)
    assert plain.version == "22ffcd79.52d326c1"  # as the first released version named it


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("answer = 8", "answer = 'eight'", "in step 2, the answer is “eight”"),
        ("answer = 8", "answer = 8\ndifficulty = 'hard'", "in step 2, “difficulty” belongs to the whole question"),
        ("'Then halve.'", "' '", "“hints 2”"),
        ("text = 'Take 3 from both sides.'", "", "in step 1, “text” is missing"),
    ],
)
def test_a_fault_names_its_hint_or_step(old, new, fault):
    with pytest.raises(Refused, match=fault):
        read(WRITTEN.replace(old, new))
