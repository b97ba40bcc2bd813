import gzip
import json
import random
from dataclasses import replace

import pytest

from notions.authoring.responses import respond
from notions.course.problems import faults_of_parts
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.learner.brief import PLACEMENT, Brief, Purpose
from notions.learner.mastery import chapter_mastery
from notions.learner.records import Problem
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from tests import builders

NOW = 1.8e9
QUIZ = Brief(Purpose.CHAPTER, "adding")
TEST = Brief(Purpose.TEST, assignment="a" * 32, chapters=("adding",), length=10, first="p2")
ALONE = tuple(builders.question(f"q{n}", "adding") for n in range(6))
CARDS = tuple(Question(f"c{n}", "adding", "card", f"Front {n}", (Choice(f"Back {n}", True),)) for n in range(10))


def problem(parts, name="p"):
    return tuple(builders.question(f"{name}{n}", "adding", after=f"{name}{n - 1}" if n else "") for n in range(parts))


def newcomer(*questions):
    return Learner.new(builders.release(builders.course(questions=questions)), 7)


def taken(learner, brief, id="s", time=NOW):
    sitting = Sitting.start(id, learner, brief, time)
    while not sitting.finished:
        response = respond(question := sitting.question, True, random.Random(0))
        sitting = sitting.after(sitting.answer(question, response, f"{id}{question.id}", sitting.last_time + 9, 9))
    return sitting


def asked(sitting):
    return [answer.question for answer in sitting.answers]


@pytest.mark.parametrize("seed", range(10))
def test_parts_come_in_order_one_after_another_even_across_quizzes(seed):
    learner, order = newcomer(*ALONE, *problem(7), *problem(2, "r")), []
    for day in range(3):
        sitting = taken(learner, QUIZ, f"{seed}/{day}", NOW + 86400 * day)
        learner, order = sitting.learner, order + asked(sitting)
    assert len(set(order)) == 15
    assert "p0 p1 p2 p3 p4 p5 p6" in " ".join(order)
    assert "r0 r1" in " ".join(order)


def test_a_test_starts_a_problem_from_its_first_part_whatever_was_practised():
    practised = taken(newcomer(*problem(3)), QUIZ).learner
    assert asked(taken(practised, TEST, "t", NOW + 999)) == ["p0", "p1", "p2"]


def test_practice_on_a_later_part_s_notion_asks_what_it_depends_on():
    first, second = problem(2)
    learner = newcomer(first, replace(second, notions=("rare",)), *ALONE)
    assert asked(taken(learner, Brief(Purpose.PRACTICE, notions=("rare",)))) == ["p0", "p1"]


def test_a_part_that_is_set_aside_takes_the_later_ones_with_it():
    sitting = Sitting.start("s", newcomer(*problem(4)), QUIZ, NOW)
    sitting = sitting.after(sitting.answer(sitting.question, (), "a", NOW, 1))
    sitting = sitting.after(sitting.report(sitting.question, Problem.UNCLEAR, "", "r", NOW))
    assert (sitting.finished, sitting.length) == (True, 1)


def test_no_test_asks_a_card_and_no_level_check_asks_a_card_or_a_later_part():
    learner = newcomer(*CARDS, *problem(2))
    assert asked(taken(learner, TEST)) == ["p0", "p1"]
    assert asked(taken(learner, PLACEMENT)) == ["p0"]
    with pytest.raises(Refused, match="no questions"):
        taken(newcomer(*CARDS), TEST)


def test_cards_lead_slowly_to_mastery_and_leave_ability_alone():
    before = newcomer(*CARDS)
    once = taken(before, QUIZ).learner
    typed = taken(newcomer(*(replace(card, kind="short") for card in CARDS)), QUIZ).learner
    twice = taken(once, QUIZ, "t", NOW + 86400).learner
    levels = [chapter_mastery(each, ["adding"], NOW + 86500)["adding"] for each in (once, typed, twice)]
    assert levels[0].level < levels[1].level
    assert levels[2].is_mastered
    assert twice.state.mean.tolist() == before.state.mean.tolist()
    assert twice.memories


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"id": "other"}, "is not a question of its chapter"),
        ({"reserved": True}, "Reserve or seal all the parts"),
        ({"kind": "card"}, "is a card"),
        ({"after": "p1"}, "itself comes after it"),
    ],
)
def test_a_part_that_could_never_be_asked_is_a_fault(change, said):
    first, second = problem(2)
    assert not list(faults_of_parts([first, second]))
    assert said in dict(faults_of_parts([replace(first, **change), second]))[second]


def test_an_ordinary_listing_keeps_the_six_fields_that_the_released_app_reads():
    release = newcomer(*ALONE).release
    listings = json.loads(gzip.decompress(release.part(release.contents.outline)))["listings"]
    assert {len(listing) for listing in listings} == {6}
    assert release.manifest.format == 1
