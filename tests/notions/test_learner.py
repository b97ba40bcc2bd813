import json
import random
from dataclasses import replace

import numpy as np
import pytest

from irt.tracer import DAY
from notions.course.question import Choice
from notions.learner.mastery import Standing, mastery
from notions.learner.records import UNDATED, Answer, from_plain, to_plain
from notions.learner.state import Learner
from server.run.demo.students import SimulatedStudent
from tests.builders import course, release

NOW = 1.8e9
COURSE = course()
RELEASE = release(COURSE)
NEWCOMER = Learner.new(RELEASE, 6)
ADDING = COURSE.questions_by_chapter()["adding"]
LOG = list(SimulatedStudent("s", 6, RELEASE.outline).study(NEWCOMER, [NOW + n * DAY for n in range(12)]))


def answer(question, time=NOW, correct=True):
    fields = {"course": "sums", "sitting": "s", "position": 0, "release": "", "response": None}
    id = f"{question.id}/{time}"
    return Answer(id=id, time=time, question=question.id, version=question.version, correct=correct, **fields)


def known(learner):
    return learner.chances(np.arange(60), NOW + 20 * DAY).tolist(), learner.tries, learner.past


def sums(answers):
    return mastery(NEWCOMER.after(answers), ["sums"], NOW)["sums"]


def test_replay_equals_taking_records_one_by_one():
    learner = NEWCOMER
    for record in LOG:
        learner = learner.after([record])
    assert known(learner) == known(NEWCOMER.after(LOG)) != known(NEWCOMER)


def test_replay_does_not_depend_on_the_order_of_arrival():
    log = LOG + [answer(question, correct=n % 2 == 0) for n, question in enumerate(ADDING)]
    assert known(NEWCOMER.after(random.Random(1).sample(log, len(log)))) == known(NEWCOMER.after(log))


def test_records_survive_json_and_a_later_versions_kinds_and_keys():
    plain = json.loads(json.dumps([to_plain(record) | {"later": 1} for record in LOG]))
    assert from_plain([*plain, {"kind": "later"}]) == LOG


@pytest.mark.parametrize(
    ("edit", "kept"), [({"text": "Reworded?"}, 1), ({"choices": (Choice("x", True), Choice("y"))}, 0)]
)
def test_an_answer_outlives_a_wording_fix_but_not_new_choices(edit, kept):
    edited = release(replace(COURSE, questions=(replace(ADDING[0], **edit),)))
    assert len(Learner.new(edited, 6).after([answer(ADDING[0])]).tries) == kept


@pytest.mark.parametrize(
    ("first", "second", "counts"), [(NOW, NOW + 60, 0), (NOW, NOW + DAY, 1), (UNDATED, UNDATED, 1)]
)
def test_repeating_a_question_just_shown_is_no_evidence(first, second, counts):
    once = NEWCOMER.after([answer(ADDING[0], first, correct=False)])
    assert (once.after([answer(ADDING[0], second)]).state.mean > once.state.mean) == counts


def test_a_notion_never_met_is_not_started_and_one_without_questions_not_assessed():
    found = mastery(NEWCOMER, ["sums", "poetry"], NOW)
    assert [each.standing for each in found.values()] == [Standing.NOT_STARTED, Standing.NOT_ASSESSED]
    assert sums([replace(answer(ADDING[0], correct=False), response=())]).standing is Standing.NOT_STARTED


def test_mastery_has_the_guessing_floor_taken_out():
    # Only "counting" teaches it, with labels spread evenly around the newcomer's grade: 0.625 with guessing.
    assert mastery(NEWCOMER, ["number"], NOW)["number"].level == pytest.approx(0.5)


def test_mastered_needs_a_high_level_and_several_different_questions():
    one_question = sums([answer(ADDING[2], NOW - n * DAY) for n in range(30)])
    assert one_question.level > 0.8
    assert (one_question.questions, one_question.standing) == (1, Standing.LEARNING)
    assert sums(map(answer, ADDING + COURSE.questions_by_chapter()["doubling"])).standing is Standing.MASTERED
    assert sums(answer(question, correct=False) for question in ADDING).standing is Standing.LEARNING
