"""Adaptive tests, and what a student is due to do."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from notions.advice.advising import advise
from notions.advice.result import closing_records, result_of
from notions.authoring.responses import respond
from notions.course.content import Settings
from notions.errors import Refused
from notions.learner import snapshot
from notions.learner.agenda import Stage, agenda
from notions.learner.assignment import Assignment, Kind
from notions.learner.brief import Brief
from notions.learner.records import Answer, Problem, from_plain, new_id, to_plain
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from server.run.demo.students import SimulatedStudent
from tests import builders

OPENS, CLOSES, DAY = 1_700_000_000.0, 1_700_003_600.0, 86_400
RELEASE = builders.release()
NEW = Learner.new(RELEASE, 7)
TEST = Assignment(
    id="a" * 32,
    course="sums",
    kind=Kind.TEST,
    title="Autumn",
    chapters=("adding", "doubling", "times"),
    opens=OPENS,
    closes=CLOSES,
    first="doubling-4",
)
HOMEWORK = replace(TEST, id="b" * 32, kind=Kind.CHAPTERS, chapters=("adding", "times"))


def start(test=TEST, learner=NEW, now=OPENS, id="go"):
    return Sitting.start(id, learner, test.brief(), now)


def answered(sitting, right=True, most=99):
    while not sitting.finished and len(sitting.answers) < most:
        question = sitting.release.question(sitting.next_pick().place)
        response = respond(question, right, random.Random(0))
        sitting = sitting.after(sitting.answer(question, response, new_id(), sitting.last_time + 20, 20))
    return sitting


def records_of(sitting):
    return [*sitting.answers, *closing_records(sitting)]


def asked(sitting):
    return [answer.question for answer in sitting.answers]


def with_questions(keep):
    course = builders.course()
    return Learner.new(builders.release(replace(course, questions=tuple(filter(keep, course.questions)))), 7)


def test_everyone_starts_with_the_same_question_then_gets_their_own():
    strong, weak = answered(start(id="one")), answered(start(id="two"), right=False)
    assert asked(strong)[0] == asked(weak)[0] == "doubling-4"
    labels = {question.id: question.difficulty for question in builders.course().questions}
    hard = [sum(labels[id] == "hard" for id in asked(sitting)) for sitting in (strong, weak)]
    assert hard[0] >= 6
    assert hard[1] <= 2


@pytest.mark.parametrize("target", [0.5, 0.75])
def test_each_question_is_the_nearest_to_the_courses_target(target):
    learner = Learner.new(builders.release(builders.course(settings=Settings(test_target=target))), 7)
    sitting = start(replace(TEST, chapters=("doubling",)), learner)
    for done in range(1, 6):
        sitting = answered(sitting, right=done % 2 == 0, most=done)
        left = np.setdiff1d(learner.release.outline.pools["doubling"], sitting.used)
        nearest = np.abs(sitting.learner.chances(left, sitting.last_time) - target).min()
        assert abs(sitting.next_pick().chance - target) == pytest.approx(nearest)


def test_a_test_spreads_over_its_chapters_and_gives_chapters_but_no_strategy():
    sitting = answered(start(), right=False)
    assert sorted(Counter(id.partition("-")[0] for id in set(asked(sitting))).values()) == [3, 3, 4]
    result = result_of(sitting)
    assert (result.right, result.asked, result.strategy) == (0, 10, None)
    main = advise(sitting.learner.after(closing_records(sitting)), sitting.last_time).main
    assert (main.chapter.id, main.notions) == ("adding", ("sums",))


def test_reserved_questions_are_asked_and_a_short_bank_gives_a_short_test():
    questions = tuple(builders.question(f"kept-{n}", reserved=True) for n in range(3))
    learner = Learner.new(builders.release(builders.course(questions=(*questions, builders.question("open")))), 7)
    sitting = answered(start(learner=learner))
    assert sorted(asked(sitting)) == ["kept-0", "kept-1", "kept-2", "open"]
    assert (result_of(sitting).asked, result_of(sitting).unanswered) == (4, 0)


def test_a_test_whose_chapters_have_no_questions_is_refused():
    with pytest.raises(Refused, match="no questions"):
        start(replace(TEST, chapters=("gone",)))


def test_a_retired_first_question_is_replaced_by_the_same_one_for_everyone():
    newcomer = with_questions(lambda question: question.id != "doubling-4")
    practised = answered(Sitting.start("quiz", newcomer, Brief.of_chapter("times"), OPENS - DAY)).learner
    assert start(learner=newcomer, id="one").next_pick().place == start(learner=practised, id="two").next_pick().place


def test_a_first_question_that_cannot_be_shown_is_replaced_and_not_counted():
    sitting = start()
    first = RELEASE.question(sitting.next_pick().place)
    sitting = answered(sitting.after(sitting.report(first, Problem.CANNOT_SHOW, "", new_id(), OPENS)))
    assert first.id not in asked(sitting)
    assert result_of(sitting).right == result_of(sitting).asked == 10


def test_a_post_test_prefers_even_practised_questions_to_the_pre_tests():
    pre = replace(TEST, chapters=("doubling",), length=6, spared=("doubling-1",))
    post = replace(pre, id="c" * 32, follows=pre.id, first="doubling-1", spared=())
    before = answered(start(pre), right=False)
    learner = before.learner
    for day in (1, 2):  # which leaves no question unseen
        learner = answered(Sitting.start(f"q{day}", learner, Brief.of_chapter("doubling"), OPENS + day * DAY)).learner
    learner = snapshot.thaw(snapshot.freeze(learner), RELEASE, 7)
    assert len({*asked(before), *asked(answered(start(post, learner, OPENS + 9 * DAY)))}) == 12
    longer = answered(start(replace(post, length=8), learner, OPENS + 9 * DAY))
    assert len(set(asked(longer))) == 8
    assert set(asked(longer)[6:]) < set(asked(before))


def test_questions_that_time_did_not_reach_count_against_the_score_but_leave_no_answer():
    sitting = answered(start(replace(TEST, seconds=100.0)), most=3)
    assert not sitting.at(OPENS + 99).finished
    *answers, end, _ = records_of(sitting.at(OPENS + DAY))
    assert (len(answers), end.right, end.asked, end.unanswered, end.time) == (3, 3, 10, 7, OPENS + 100)


def test_letting_the_time_run_out_untouched_still_uses_the_go():
    records = records_of(start(replace(TEST, seconds=60.0)).at(OPENS + 60))
    (task,) = agenda([TEST], records, OPENS + 70)
    assert (task.stage, task.ends[0].right, task.ends[0].asked) == (Stage.DONE, 0, 10)


def test_a_clock_that_jumps_back_does_not_put_the_end_before_the_answers():
    *answers, end, _ = records_of(answered(start(replace(TEST, seconds=100.0)), most=2).out_of_time(0.0))
    assert end.time == answers[-1].time == OPENS + 40


def test_records_name_their_test_and_those_of_a_quiz_are_written_as_they_were():
    records = records_of(answered(start()))
    assert from_plain(map(to_plain, records)) == records
    assert {to_plain(record).get("assignment") for record in records[:-1]} == {TEST.id}
    quiz = records_of(answered(Sitting.start("quiz", NEW, Brief.of_chapter("times"), OPENS)))
    assert not {"assignment", "title", "unanswered"} & {key for record in quiz for key in to_plain(record)}


@pytest.mark.parametrize(
    ("now", "stages"),
    [
        (OPENS - 1, {Stage.UPCOMING}),
        (OPENS, {Stage.DUE}),
        (CLOSES, {Stage.DUE}),
        (CLOSES + 1, {Stage.MISSED, Stage.OVERDUE}),
    ],
)
def test_untouched_work_goes_by_the_clock(now, stages):
    assert {task.stage for task in agenda([TEST, HOMEWORK], [], now)} == stages


def test_a_test_that_closes_under_a_student_can_be_finished_and_is_late():
    begun = answered(start(now=CLOSES - 50), most=2)
    assert agenda([TEST], begun.answers, CLOSES + 5)[0].stage is Stage.BEGUN
    (task,) = agenda([TEST], records_of(answered(begun)), CLOSES + DAY)
    assert (task.stage, task.late, task.ends[0].right) == (Stage.DONE, True, 10)


def test_two_goes_are_kept_apart_and_the_first_decides_lateness():
    records = records_of(answered(start(now=CLOSES, id="two"))) + records_of(answered(start(id="one"), right=False))
    (task,) = agenda([TEST], records, CLOSES + DAY)
    assert ([(end.right, end.asked) for end in task.ends], task.late) == ([(0, 10), (10, 10)], False)


def test_only_quizzes_since_the_opening_count_and_a_retired_chapter_is_not_asked_for():
    def quiz(chapter, time):
        return records_of(answered(Sitting.start(chapter, NEW, Brief.of_chapter(chapter), time)))

    records = quiz("adding", OPENS - DAY) + quiz("times", OPENS) + records_of(answered(start()))
    assert agenda([HOMEWORK], records, CLOSES)[0].left == ("adding",)
    assert agenda([HOMEWORK], records, CLOSES, playable={"times"})[0].stage is Stage.DONE


def test_what_closes_first_leads():
    never, sooner, later = (
        replace(TEST, id=id, closes=closes) for id, closes in (("1", None), ("2", OPENS + 9), ("3", CLOSES))
    )
    to_come = replace(TEST, id="0", opens=OPENS + 1, closes=OPENS + 2)
    assert [task.assignment.id for task in agenda([to_come, never, later, sooner], [], OPENS)] == list("2310")


def test_a_simulated_student_does_what_was_set_and_keeps_to_the_timer():
    student, timed = SimulatedStudent("ada", 7, RELEASE.outline), replace(TEST, seconds=90.0)
    test = student.take(timed, NEW, OPENS)
    assert 0 < sum(isinstance(record, Answer) for record in test) < 10
    tasks = agenda([timed, HOMEWORK], test + student.take(HOMEWORK, NEW, OPENS + 100), CLOSES)
    assert [task.stage for task in tasks] == [Stage.DONE, Stage.DONE]
