"""Placement, review and practice, and questions that are set aside."""

import random
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from fsrs import Card, Rating, Scheduler

from irt.parameters import Models
from irt.tracer import DAY
from notions.advice.advising import advise
from notions.advice.result import closing_records, result_of
from notions.authoring.responses import respond
from notions.course.outline import Outline
from notions.errors import Refused
from notions.learner.brief import PLACEMENT, Brief, Level
from notions.learner.mastery import mastery
from notions.learner.records import Problem
from notions.learner.state import Learner
from notions.quiz.question_pools import due_notions, review_brief
from notions.quiz.sitting import Sitting
from tests.builders import course, release

NOW = 1.8e9
RELEASE = release()


def asked(sitting):
    return sitting.release.question(sitting.next_pick().place)


def play(learner, brief, right=lambda question: True, now=NOW, id="s"):
    sitting = Sitting.start(id, learner, brief, now)
    while not sitting.finished:
        question = asked(sitting)
        response = respond(question, right(question), random.Random(0))
        sitting = sitting.after(sitting.answer(question, response, f"{id}{len(sitting.answers)}", now + 1, 1))
    return sitting


def chapters_of(sitting):
    return [answer.question.partition("-")[0] for answer in sitting.answers]


def test_a_placement_spreads_ten_questions_over_the_grade_and_the_one_before():
    sitting = play(Learner.new(RELEASE, 7), PLACEMENT)
    counts = Counter(chapters_of(sitting))
    assert counts.keys() == {"counting", "adding", "doubling", "times"}
    assert sorted(counts.values()) == [2, 2, 3, 3]


def test_a_placement_gives_no_strategy_and_points_to_where_the_misses_are_taught():
    sitting = play(Learner.new(RELEASE, 7), PLACEMENT, right=lambda question: question.chapter != "counting")
    after = sitting.learner.after(closing_records(sitting))
    assert (result_of(sitting).strategy, advise(after, NOW + 1).main.chapter.id) == (None, "counting")
    assert (after.past.studied, due_notions(after, NOW + 400 * DAY)) == ({}, [])


def test_a_placement_moves_the_first_quiz():
    pool = RELEASE.outline.pools["squares"]
    weak, strong = (play(Learner.new(RELEASE, 7), PLACEMENT, lambda _, r=right: r).learner for right in (False, True))
    assert np.all(strong.chances(pool, NOW) > weak.chances(pool, NOW) + 0.1)


def test_a_notion_falls_due_when_fsrs_says():
    learner, card = Learner.new(RELEASE, 6), Card(card_id=1)
    scheduler = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)
    for day, right in ((0, True), (3, False)):
        sitting = play(learner, Brief.of_chapter("adding"), lambda _, r=right: r, NOW + day * DAY, id=str(day))
        learner = sitting.learner
        for answer in sitting.answers:
            moment = datetime.fromtimestamp(answer.time, UTC)
            card, _ = scheduler.review_card(card, Rating.Good if right else Rating.Again, moment)
        due = card.due.timestamp()
        assert (due_notions(learner, due - 1), due_notions(learner, due)) == ([], ["sums"])


def test_a_review_asks_five_on_what_is_fading_from_chapters_already_met_and_then_nothing_is_due():
    learner = play(Learner.new(RELEASE, 7), Brief.of_chapter("adding"), id="a").learner
    learner = play(learner, Brief.of_chapter("counting"), lambda _: False, id="c").learner
    later = NOW + 30 * DAY
    assert review_brief(learner, later).notions == ("number", "sums")

    review = play(learner, review_brief(learner, later), now=later)

    assert chapters_of(review) == ["counting", "adding", "counting", "adding", "counting"]
    assert due_notions(review.learner, later + 60) == []


def test_with_nothing_due_there_is_no_review():
    learner = Learner.new(RELEASE, 7)
    with pytest.raises(Refused, match="no questions"):
        Sitting.start("s", learner, review_brief(learner, NOW), NOW)


def graded_release(success_rates=None):
    """The chapter `counting` has 40 questions, from very easy to very hard."""
    written = course(per_chapter=40)
    guess = Outline.of(written).parameters()
    right = tuple(success_rates or [500] * 40) * 5
    parameters = replace(guess, b=tuple(np.linspace(-4, 4, 40)) * 5, answered=(1000,) * 200, right=right)
    return release(written, Models(parameters))


@pytest.mark.parametrize(
    ("level", "low", "high"), [("easier", 0.75, 0.95), ("usual", 0.55, 0.75), ("harder", 0.35, 0.55)]
)
def test_practice_draws_from_all_over_its_band_and_nowhere_else(level, low, high):
    learner = play(Learner.new(graded_release(), 6), Brief.of_chapter("adding"), lambda q: q.id[-1] in "02468").learner
    starts = [Sitting.start(str(n), learner, Brief.of_notion("number", Level(level)), NOW + 9) for n in range(60)]
    chances = learner.chances(np.array([sitting.next_pick().place for sitting in starts]), NOW + 9)
    assert low <= chances.min() < low + 0.06
    assert high - 0.06 < chances.max() <= high


def test_a_newcomer_practises_by_everyones_success_rates():
    newcomer = Learner.new(graded_release([200] * 38 + [850, 900]), 6)
    starts = [Sitting.start(str(n), newcomer, Brief.of_notion("number", Level.EASIER), NOW) for n in range(20)]
    assert {asked(sitting).id for sitting in starts} == {"counting-38", "counting-39"}


def test_practice_keeps_to_the_students_grade_while_it_can():
    assert set(chapters_of(play(Learner.new(RELEASE, 6), Brief.of_notion("sums")))) == {"adding"}
    assert set(chapters_of(play(Learner.new(RELEASE, 6), Brief.of_notion("powers")))) == {"squares"}


@pytest.mark.parametrize(("per_chapter", "length"), [(12, 5), (5, 4), (1, 0)])
def test_a_question_that_cannot_be_shown_is_replaced_and_counts_for_nothing(per_chapter, length):
    learner = Learner.new(release(course(per_chapter=per_chapter)), 6)
    sitting = Sitting.start("s", learner, Brief.of_chapter("adding"), NOW)
    broken = asked(sitting)
    sitting = sitting.after(sitting.report(broken, Problem.CANNOT_SHOW, "", "r", NOW))
    assert (sitting.length, sitting.learner.tries) == (length, {})
    while not sitting.finished:
        question = asked(sitting)
        assert question != broken
        sitting = sitting.after(sitting.answer(question, (question.choices[0].id,), question.id, NOW, 1))
    assert (result_of(sitting).right, result_of(sitting).asked) == (length, length)


def test_before_any_refit_a_failed_notion_stands_apart_from_a_known_one():
    learner = Learner.new(RELEASE, 7)
    for go, (chapter, right) in enumerate([("counting", False), ("adding", True)] * 2):
        learner = play(learner, Brief.of_chapter(chapter), lambda _, r=right: r, NOW + go, str(go)).learner
    failed, known = (learner.chances(RELEASE.outline.pools[chapter], NOW).mean() for chapter in ("counting", "adding"))
    assert known > failed + 0.25  # the tracer expects some learning from each answer's feedback
    shown = mastery(learner, ["number", "sums"], NOW)
    assert shown["sums"].level > shown["number"].level + 0.7
