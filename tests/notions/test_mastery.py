"""Mastery and reviews as a teacher would expect them, over real quizzes."""

import random
from dataclasses import replace
from itertools import permutations

import pytest

from irt.tracer import DAY
from notions.course.outline import Outline
from notions.course.release import unpack
from notions.learner.brief import Purpose
from notions.learner.mastery import Standing, chapter_mastery, mastery
from notions.learner.snapshot import freeze, thaw
from notions.learner.state import Learner
from notions.quiz.question_pools import groups, review_brief
from tests.builders import course, release
from tests.notions.answered import answers_in
from tests.notions.quizzes import NOW, after_quiz, sample_release

SUMS = release()


@pytest.fixture(params=[False, True], ids=["labels", "refitted"])
def sample(request):
    return sample_release(request.param)


def after_quizzes(learner, chapter, scores, gap=DAY):
    rng = random.Random(f"{chapter}{scores}")
    for right in scores:
        learner = after_quiz(learner, chapter, right, max(learner.latest, NOW) + gap, rng)
    return learner


def is_mastered(learner, chapter):
    return chapter_mastery(learner, [chapter], learner.latest)[chapter].standing is Standing.MASTERED


def mastered_notions(learner, notions):
    return {
        id for id, known in mastery(learner, notions, learner.latest).items() if known.standing is Standing.MASTERED
    }


@pytest.mark.parametrize(
    ("scores", "mastered"),
    [((5,), True), ((0, 4, 4), True), ((1, 4, 4), True), ((3,), False), ((3, 3, 3), False), ((5, 5, 1), False)],
)
def test_a_chapter_is_mastered_as_its_scores_deserve_in_any_grade(sample, scores, mastered):
    for number, chapter in enumerate(sample.outline.chapters):
        learner = Learner.new(sample, sample.outline.grades[number % 5])
        assert is_mastered(after_quizzes(learner, chapter.id, scores), chapter.id) == mastered, chapter.id


def test_two_good_quizzes_after_a_bad_one_master_the_notions_that_they_asked_about(sample):
    for chapter in sample.outline.chapters:
        learner = after_quizzes(Learner.new(sample, chapter.grade), chapter.id, (0, 5, 5))
        known = mastery(learner, chapter.expected, learner.latest)
        asked = {id for id, topic in learner.topics.notions.items() if topic.time > NOW + 1.5 * DAY}
        assert mastered_notions(learner, known) == {id for id in known if known[id].questions >= 3} & asked, chapter.id


def test_nobody_is_taken_to_learn_in_the_middle_of_a_test():
    sample = sample_release(False)
    wrong, right = (answers_in(sample, "decimals", correct, most=6) for correct in (False, True))
    alike = {"sitting": wrong[0].sitting, "purpose": Purpose.TEST, "assignment": "t"}
    sixth = right[5]

    def level(*answers):
        taken = [replace(each, time=NOW + place, position=place, **alike) for place, each in enumerate(answers)]
        return chapter_mastery(Learner.new(sample, 7).after(taken), ["decimals"], NOW + 9)["decimals"].level

    assert level(*wrong[:5], sixth) == pytest.approx(level(sixth, *wrong[:5]), abs=0.001)
    assert level(*wrong[:5], sixth) < 0.25


def test_bad_quizzes_on_other_chapters_take_no_mastery_away(sample):
    learner = after_quizzes(Learner.new(sample, 8), "decimals", (5, 5))
    for other in "angles", "powers", "lines", "equations", "circles":
        learner = after_quizzes(learner, other, (0,))
    assert is_mastered(learner, "decimals")
    assert mastered_notions(learner, ["decimals", "percentages"]) == {"decimals", "percentages"}


def test_good_quizzes_on_other_chapters_master_nothing_here(sample):
    learner = Learner.new(sample, 10)
    for other in "percent-change", "powers", "lines", "equations", "circles":
        learner = after_quizzes(learner, other, (5, 5))
    assert not is_mastered(learner, "decimals")
    assert not is_mastered(after_quizzes(learner, "decimals", (3,)), "decimals")


def test_a_chapter_can_be_mastered_once_its_questions_repeat_within_the_hour(sample):
    learner = after_quizzes(Learner.new(sample, 6), "fractions", (0, 1, 1, 0), gap=60)
    assert not len(learner.unseen(sample.outline.pools["fractions"]))
    assert is_mastered(after_quizzes(learner, "fractions", (5, 5), gap=60), "fractions")


def test_skipping_the_hard_ones_does_not_master_a_chapter():
    answers = answers_in(SUMS, "adding", True, most=5)
    skips = [replace(answer, response=(), correct=False) for answer in answers[3:]]
    assert not is_mastered(Learner.new(SUMS, 6).after(answers[:3] + skips), "adding")


def test_right_answers_to_only_two_questions_master_nothing_however_often_they_are_given():
    learner = Learner.new(SUMS, 6)
    for day in range(4):
        learner = learner.after(answers_in(SUMS, "adding", True, NOW + day * DAY, most=2))
    assert not is_mastered(learner, "adding")
    assert is_mastered(learner.after(answers_in(SUMS, "adding", True, NOW + 4 * DAY, most=3)), "adding")


def sitting_of(verdicts, time):
    answers = answers_in(SUMS, "adding", True, time, most=len(verdicts))
    return [replace(answer, correct=correct) for answer, correct in zip(answers, verdicts, strict=True)]


def test_four_of_five_lengthens_the_interval_at_every_review():
    learner, time, intervals = Learner.new(SUMS, 6), NOW, []
    for _ in range(6):
        learner = learner.after(sitting_of([True, True, False, True, True], time))
        intervals.append(learner.memories["sums"].due - time)
        time = learner.memories["sums"].due
    assert intervals == sorted(set(intervals))


def test_a_sitting_is_one_review_whatever_its_order_and_however_it_is_replayed():
    mature = Learner.new(SUMS, 6).after(sitting_of([True], NOW - 40 * DAY) + sitting_of([True], NOW - 30 * DAY))
    dues = {mature.after(sitting_of([True], NOW)).memories["sums"].due}
    for verdicts in set(permutations([True] * 4 + [False])):
        answers, stepwise = sitting_of(verdicts, NOW), mature
        for answer in answers:
            stepwise = thaw(freeze(stepwise.after([answer])), SUMS, 6)
        whole = mature.after(answers)
        assert (stepwise.memories, stepwise.topics) == (whole.memories, whole.topics)
        dues.add(whole.memories["sums"].due)
    assert len(dues) == 1


def test_an_untagged_chapter_is_its_own_notion_though_its_release_names_none():
    tagged = course()
    chapters = tuple(replace(chapter, prerequisites=(), expected=()) for chapter in tagged.chapters)
    questions = tuple(replace(question, notions=()) for question in tagged.questions)
    bare = release(replace(tagged, notions=(), chapters=chapters, questions=questions))
    assert unpack(bare.part(bare.contents.outline), Outline).notions == ()

    learner, chapter = after_quizzes(Learner.new(bare, 6), "adding", (5,)), bare.outline.graph.chapters["adding"]
    assert [bare.outline.notion_titles[id] for id in mastered_notions(learner, chapter.expected)] == [chapter.title]
    (pool,) = groups(review_brief(learner, NOW + 30 * DAY), learner)
    assert pool.tolist() == bare.outline.pools["adding"].tolist()
