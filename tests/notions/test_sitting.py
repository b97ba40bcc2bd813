import random
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from irt.parameters import Models
from irt.strategy import Strategy
from irt.tracer import DAY
from notions.advice.result import closing_records, result_of
from notions.authoring.responses import respond
from notions.course.content import Settings
from notions.errors import Refused
from notions.learner.brief import Brief
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from tests.builders import course, question, release
from tests.irt.strategy_rules import assert_rules_hold

NOW = 1.8e9
RELEASE = release()
NEWCOMER = Learner.new(RELEASE, 6)
PATTERNS = list(product([False, True], repeat=5))


def answered(sitting, correct, place=None, now=None):
    """`correct` is None for a skip."""
    asked = sitting.release.question(sitting.next_pick().place if place is None else place)
    response = () if correct is None else respond(asked, correct, random.Random(0))
    id = f"{sitting.id}-{len(sitting.answers)}"
    return sitting.after(sitting.answer(asked, response, id, now or sitting.last_time + 30, 30))


def play(pattern, learner=NEWCOMER, id="s", now=NOW, chapter="adding", **options):
    sitting = Sitting.start(id, learner, Brief.of_chapter(chapter, **options), now)
    for correct in pattern:
        sitting = answered(sitting, correct)
    return sitting


def learner_of(questions):
    return Learner.new(release(replace(course(), questions=tuple(questions))), 6)


def mean_label(pattern, **options):
    """Of the next question: 0 for easy to 2 for hard."""
    places = [play(pattern, id=str(n), **options).next_pick().place for n in range(20)]
    return np.mean([("easy", "medium", "hard").index(RELEASE.question(place).difficulty) for place in places])


def test_on_day_one_questions_get_harder_after_right_answers_and_easier_after_wrong():
    assert mean_label([False] * 3) + 0.5 < mean_label([]) < mean_label([True] * 3) - 0.5


def test_a_harder_quiz_starts_harder():
    assert mean_label([], harder=True) > mean_label([]) + 0.5


def test_a_quiz_is_five_different_questions_of_its_chapter():
    sitting = play([True, False, True, False, True])
    assert sitting.finished
    assert len({a.question for a in sitting.answers if a.question.startswith("adding-")}) == 5


def test_on_day_one_every_question_of_a_label_gets_its_turn():
    learner = learner_of(question(f"q{n}") for n in range(20))
    assert len({play([], learner, str(n)).next_pick().place for n in range(300)}) == 20


def test_rarely_answered_questions_are_favoured():
    three = replace(course(), questions=tuple(question(f"q{n}") for n in range(3)))
    fitted = Models(replace(release(three).tuning.parameters, answered=(400, 1, 400)))
    learner = Learner.new(release(three, fitted), 6)
    assert Counter(play([], learner, str(n)).next_pick().place for n in range(100))[1] > 70


def test_a_short_chapter_gives_a_short_quiz_without_its_reserved_questions():
    sitting = play([True, True], learner_of([question("a"), question("kept", reserved=True), question("b")]))
    assert sitting.finished
    assert {answer.question for answer in sitting.answers} == {"a", "b"}
    assert result_of(sitting).strategy is Strategy.CONTINUATION


def test_a_chapter_without_questions_is_refused():
    with pytest.raises(Refused, match="no questions"):
        play([], learner_of([question("a")]), chapter="times")


def test_unseen_questions_come_first_and_then_the_oldest_missed():
    first = play([True, False, True, False, True], learner_of(question(f"q{n}") for n in range(6)))
    second, flags = play([], first.learner, "again", NOW + DAY), []
    while not second.finished:
        flags.append(second.next_pick().seen_before)
        second = answered(second, True)
    assert flags == [False, True, True, True, True]
    assert [a.question for a in second.answers[1:]] == [first.answers[n].question for n in (1, 3, 0, 2)]


def test_skips_count_as_wrong_for_the_strategy_but_teach_the_model_nothing():
    sitting = play([None] * 5)
    assert result_of(sitting).strategy is Strategy.REVISION
    assert sitting.learner.state.mean == NEWCOMER.state.mean


def test_a_sitting_rebuilt_from_its_answers_goes_on_where_it_stopped():
    whole, rebuilt = play([True, False, False, True, True]), play([])
    for answer in whole.answers:
        assert RELEASE.question(rebuilt.next_pick().place).id == answer.question
        rebuilt = rebuilt.after(answer)
    assert closing_records(rebuilt) == closing_records(whole)


def test_a_clock_that_jumps_back_does_not_reorder_the_quiz():
    sitting = play([True, False])
    for correct, now in [(True, 1.0), (False, NOW - DAY), (True, NOW + 100)]:
        sitting = answered(sitting, correct, now=now)
    assert [answer.time - NOW for answer in sitting.answers] == [30, 60, 60, 60, 100]
    assert NEWCOMER.after(reversed(sitting.answers)).state.mean == pytest.approx(sitting.learner.state.mean)
    assert sitting.answer(RELEASE.question(0), (), "x", NOW, -DAY).seconds == 0


def with_history(learner, correct, when=NOW - DAY):
    """After four other chapters, all right or all wrong."""
    for chapter in ["counting", "doubling", "times", "squares"]:
        learner = play([correct] * 5, learner, chapter, when, chapter).learner
    return learner


@pytest.mark.parametrize("length", [3, 4, 5])
@pytest.mark.parametrize("method", ["eap", "ml"])
@pytest.mark.parametrize("history", [None, True, False])
def test_no_history_overrules_what_just_happened(length, method, history):
    short = course(per_chapter=5, settings=Settings(ability=method))
    short = replace(
        short, questions=tuple(q for q in short.questions if q.chapter != "adding" or q.id < f"adding-{length}")
    )
    guess, rng = release(short).tuning.parameters, np.random.default_rng(length)
    count = len(guess.items)
    fitted = replace(guess, a=tuple(rng.uniform(0.3, 2.5, count).tolist()), answered=(50,) * count)
    learner = Learner.new(release(short, Models(fitted)), 6)
    if history is not None:
        learner = with_history(learner, history)
    sittings = {pattern: play([], learner) for pattern in product([False, True], repeat=length)}
    for n, place in enumerate(learner.release.outline.pools["adding"]):
        sittings = {pattern: answered(sitting, pattern[n], place) for pattern, sitting in sittings.items()}
    assert all(sitting.finished for sitting in sittings.values())
    assert_rules_hold({pattern: result_of(sitting).strategy for pattern, sitting in sittings.items()}, length)


def ability_on_the_same_answers(learner):
    sitting = play([], learner)
    for place, correct in zip(RELEASE.outline.pools["adding"], [True, False, True, False, True], strict=False):
        sitting = answered(sitting, correct, place)
    return result_of(sitting).ability


@pytest.mark.parametrize(("history", "direction"), [(True, 1), (False, -1)])
def test_earlier_sittings_pull_the_ability_their_way_and_less_with_age(history, direction):
    learners = [with_history(NEWCOMER, history, NOW - days * DAY) for days in (1, 730)]
    unpulled = ability_on_the_same_answers(NEWCOMER)
    recent, old = (direction * (ability_on_the_same_answers(learner) - unpulled) for learner in learners)
    assert recent > 2 * old > 0


def test_maximum_likelihood_ignores_earlier_sittings():
    learner = Learner.new(release(course(settings=Settings(ability="ml"))), 6)
    assert ability_on_the_same_answers(with_history(learner, True)) == ability_on_the_same_answers(learner)


def test_a_newcomers_32_paths_reach_every_strategy_with_a_full_result():
    closings = [closing_records(play(pattern)) for pattern in PATTERNS]
    assert {end.strategy for end, _offer in closings} == set(Strategy)
    assert {len(offer.chapters) for _end, offer in closings} == {3}
