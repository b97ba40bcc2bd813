"""Every kind of question can be helped with, and asked by a step, without its key showing too soon."""

import random
import tomllib
from dataclasses import replace

import pytest

from mobile_app.device.study import DeviceStudy
from mobile_app.screens.blocks import Group, Marked
from mobile_app.screens.commands import StartQuiz
from mobile_app.screens.studying import quiz
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.questions import Posed
from mobile_app.screens.studying.routing import screen_at
from notions.authoring.responses import respond
from notions.course.question import Step
from notions.formats.folder.question_file import read_question
from notions.formats.question_rules import STEP_KINDS
from notions.learner.records import Answer
from tests import builders, every_kind
from tests.mobile_app.holding import install, student
from tests.notions import shapes

MORE = """
[[question]]
id = 'expression'
kind = 'expression'
text = 'Expand $2(x + 1)$.'
answer = '2x + 2'

[[question]]
id = 'varied'
kind = 'numeric'
variables = 'a = 2 to 9'
text = 'Double <<a>>.'
answer = '<<2*a>>'
hints = ['Add <<a>> to itself.']
"""
TABLES = tomllib.loads(every_kind.FIVE_KINDS + MORE)["question"] + tomllib.loads(shapes.QUESTIONS)["question"][:2]


def keys_in(blocks):
    nested = (keys_in(each.blocks) for each in blocks if isinstance(each, Group))
    return sum(nested) + sum(isinstance(b, Marked) and bool(b.verdict) and b.verdict.tone == "right" for b in blocks)


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table["id"])
def test_help_then_a_wrong_try_then_a_right_one(table, tmp_path):
    question = read_question({"hints": ["Look again."]} | table, "adding", "en")
    if question.kind in STEP_KINDS and not question.variation:
        question = replace(question, steps=(Step.asking(question),))
    install(profile := student(tmp_path, ""), builders.course(questions=(question,)))
    study = DeviceStudy(profile, "sums")
    place = perform(study, StartQuiz("chapter", "adding"), {})
    asked = study.sitting(place.sitting).question

    def press(**change):
        return perform(study, replace(screen_at(study, place).main.action, **change), {})

    def give(correct):
        helping = quiz.help_with(study, study.sitting(place.sitting), 0)
        now = helping.round.asked
        entered = Posed(study.release, now, place.sitting).entry(helping._name, respond(now, correct, random.Random(1)))
        return screen_at(study, perform(study, screen_at(study, place).main.action, entered))

    place = press(for_help=True)
    assert repr(asked.hints[0]) in repr(screen_at(study, place))
    assert keys_in((missed := give(False)).body) == 0
    assert "Try once more" in repr(missed)
    if question.steps:
        press(wants="help")
        assert "Back to the question" in repr(give(True))
    assert give(True).verdict.words == "You got there!"
    assert [(each.correct, each.asked_for_help) for each in study.records_of_kind(Answer)] == [(False, True)]
    profile.store.close()
