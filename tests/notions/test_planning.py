import itertools
import random
from dataclasses import replace

import pytest
from notions.advice.planning.standing import moves_on

from irt.tracer import DAY
from mobile_app.screens.studying.plan_words import outlook, step_reason, step_title, untaught_note
from notions.advice.planning.plan import Activity, LearnedPlan, Reason, chapter_goal, goal_of_test, no_goal
from notions.advice.planning.planner import plan
from notions.advice.result import closing_records
from notions.authoring.responses import respond
from notions.course.content import Chapter
from notions.learner import snapshot
from notions.learner.assignment import Assignment, Kind
from notions.learner.brief import Brief, Purpose
from notions.learner.mastery import Standing, chapter_mastery
from notions.learner.records import Goal, LessonRead, SittingEnd, from_plain, to_plain
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from tests import builders

START = 20_000 * DAY


def chain(length):
    return tuple(Chapter(f"c{n}", f"C{n}", 7, (f"n{n - 1}",) if n else (), (f"n{n}",)) for n in range(length))


@pytest.fixture(scope="module")
def ladder():
    return builders.release(builders.course(chain(12)))


class Student:
    def __init__(self, release, *targets, due=None):
        self.now, self._ids = START, map(str, itertools.count())
        self.goal = Goal(id="goal", course="sums", time=START, chapters=targets, due=due)
        self.learner = Learner.new(release, 7).after([self.goal])

    def plan(self, learned=None):
        return plan(self.learner, self.goal, self.now, learned)

    def order(self, learned=None):
        return [chapter.id for chapter in self.plan(learned).chapters]

    def scores(self, chapter, right):
        """The end of a quiz without its answers, so that the model has no say."""
        self._write(SittingEnd, sitting="s", chapter=chapter, right=right, asked=5)

    def sits(self, brief, right):
        self.now += 300
        sitting = Sitting.start(next(self._ids), self.learner, brief, self.now)
        while not sitting.finished:
            question = sitting.release.question(sitting.next_pick().place)
            response = respond(question, len(sitting.answers) < right, random.Random(0))
            sitting = sitting.after(sitting.answer(question, response, next(self._ids), self.now, 10))
        self.learner = sitting.learner.after(closing_records(sitting))

    def takes(self, step, right):
        if step.activity is Activity.LESSON:
            self._write(LessonRead, chapter=step.chapter.id, lesson=step.lesson)
        else:
            self.scores(step.chapter.id, right)

    def quizzes_to_goal(self, known):
        """A chapter is learned in one go, once the one before it is known."""
        quizzes = []
        while steps := self.plan().steps:
            place = int(steps[0].chapter.id[1:])
            self.takes(steps[0], 5 if place in known else 1)
            if steps[0].brief:
                quizzes.append(place)
                known = known | {place} if place == 0 or place - 1 in known else known
            assert len(quizzes) < 60
        return quizzes

    def _write(self, kind, **fields):
        self.now += 300
        self.learner = self.learner.after([kind(id=next(self._ids), course="sums", time=self.now, **fields)])


def test_the_latest_goal_stands_whatever_order_they_arrive_in(ladder):
    first, second = chapter_goal("a", "sums", 10, "c3"), chapter_goal("b", "sums", 20, "c5", by_tutor=True)
    assert from_plain([to_plain(second)]) == [second]
    learner = Learner.new(ladder, 7).after([second]).after([first])
    assert learner.goal == second
    assert learner.after([no_goal("c", "sums", 30)]).goal is None


def test_a_snapshot_gives_the_same_plan(ladder):
    student = Student(ladder, "c4", due=START + DAY)
    student.sits(Brief.of_chapter("c0"), right=1)
    student.takes(student.plan().steps[0], 0)
    thawed = snapshot.thaw(snapshot.freeze(student.learner), ladder, 7)
    assert plan(thawed, thawed.goal, student.now) == student.plan()


@pytest.mark.parametrize(("right", "moved_on"), [(3, False), (4, True)])
def test_four_out_of_five_moves_a_student_on(ladder, right, moved_on):
    student = Student(ladder, "c0")
    student.sits(Brief.of_chapter("c0"), right)
    assert moves_on(student.learner, "c0", student.now) is moved_on
    assert student.plan().reached is moved_on


def test_what_was_mastered_without_its_quiz_is_skipped(ladder):
    student = Student(ladder, "c2")
    for _ in range(2):
        student.sits(Brief.of_notion("n1"), right=5)
    assert chapter_mastery(student.learner, ["c1"], student.now)["c1"].standing is Standing.MASTERED
    assert student.order() == ["c2"]


def test_a_pass_is_lost_when_later_answers_go_badly(ladder):
    student = Student(ladder, "c1")
    student.sits(Brief.of_chapter("c0"), right=4)
    assert student.order() == ["c1"]
    student.sits(Brief.of_notion("n0"), right=0)
    assert student.order() == ["c0", "c1"]


def test_a_pass_vouches_for_what_lies_under_it_but_not_for_what_went_badly():
    student = Student(builders.release(), "times")
    student.scores("adding", 5)
    assert student.order() == ["times"]
    student.scores("counting", 1)
    assert student.order() == ["counting", "times"]


def test_a_pass_beyond_the_goal_vouches_for_the_way_but_not_for_the_goal_itself(ladder):
    student = Student(ladder, "c3")
    student.scores("c5", 5)
    assert (student.order(), student.plan().assumed) == (["c3"], ())


def test_a_student_who_knows_most_of_the_way_is_not_walked_through_it(ladder):
    in_order = 10 + 2 * 2
    assert len(Student(ladder, "c11").quizzes_to_goal(set(range(10)))) <= in_order * 0.6


def test_a_student_who_knows_nothing_loses_few_quizzes_to_checks(ladder):
    in_order = 2 * 12
    assert len(Student(ladder, "c11").quizzes_to_goal(set())) <= in_order + 4


def test_a_lucky_pass_is_checked_again_when_the_next_chapter_keeps_going_badly(ladder):
    student = Student(ladder, "c5")
    student.scores("c4", 4)
    for _ in range(3):
        assert student.order() == ["c5"]
        student.scores("c5", 1)
    first = student.plan().steps[0]
    assert (first.activity, first.reason, first.chapter.id) == (Activity.CHECK, Reason.DOUBT, "c4")
    assert "C5" in step_reason(first)
    assert student.quizzes_to_goal({0, 1, 2})[-1] == 5


def test_each_bad_quiz_is_followed_by_one_lesson(ladder):
    student, taken = Student(ladder, "c0"), []
    for _ in range(6):
        step = student.plan().steps[0]
        taken.append("quiz" if step.brief else step.lesson)
        student.takes(step, 1)
    assert taken == [1, "quiz", 0, "quiz", 1, "quiz"]


def test_what_is_fading_and_needed_is_reviewed_once(ladder):
    student = Student(ladder, "c1")
    student.sits(Brief.of_chapter("c0"), right=5)
    student.sits(Brief.of_chapter("c7"), right=1)
    assert Activity.REVIEW not in {step.activity for step in student.plan().steps}
    student.now += 60 * DAY
    review = student.plan().steps[0]
    assert review.brief == Brief(Purpose.REVIEW, notions=("n0",))
    student.sits(review.brief, right=4)
    assert Activity.REVIEW not in {step.activity for step in student.plan().steps}


def test_a_second_review_waits_its_turn(ladder):
    student = Student(ladder, "c1")
    for chapter in ("c0", "c7"):
        student.sits(Brief.of_chapter(chapter), right=5 if chapter == "c0" else 0)
    student.now += 60 * DAY
    student.sits(Brief(Purpose.REVIEW, notions=("n7",)), right=0)
    student.now += 2 * DAY
    for _ in range(2):
        assert Activity.REVIEW not in {step.activity for step in student.plan().steps}
        for chapter in ("c8", "c9", "c10", "c11"):
            student.scores(chapter, 1)
    assert student.plan().steps[0].activity is Activity.REVIEW


def test_there_is_at_most_one_review_a_day_even_before_a_test(ladder):
    student = Student(ladder, "c0", due=START + 70 * DAY)
    student.sits(Brief.of_chapter("c0"), right=5)
    student.sits(Brief.of_chapter("c7"), right=0)
    student.now += 60 * DAY
    student.sits(Brief(Purpose.REVIEW, notions=("n7",)), right=0)
    assert not student.plan().steps
    student.now += DAY + 3600
    assert [step.activity for step in student.plan().steps] == [Activity.REVIEW]


def test_a_test_keeps_its_passed_chapters_fresh_until_its_date(ladder):
    student = Student(ladder, "c0", due=START + 70 * DAY)
    student.sits(Brief.of_chapter("c0"), right=5)
    student.now += 60 * DAY
    assert [step.activity for step in student.plan().steps] == [Activity.REVIEW]
    student.now += 20 * DAY
    assert student.plan().reached


def test_every_chapter_of_a_test_has_to_be_passed_itself(ladder):
    student = Student(ladder, "c1", "c2")
    student.scores("c2", 5)
    assert student.order()[-1] == "c1"


@pytest.mark.parametrize(
    ("days", "fits", "words"), [(30, True, "can be ready"), (1, False, "not all fit"), (-1, False, "has passed")]
)
def test_a_plan_says_whether_it_fits_before_the_test(ladder, days, fits, words):
    made = Student(ladder, "c11", due=START + days * DAY).plan()
    assert made.fits(START) is fits
    assert words in outlook(made, START)


def test_a_test_is_prepared_for_its_opening_or_else_its_close():
    test = Assignment(id="t", course="sums", kind=Kind.TEST, title="T", chapters=("c1",), opens=100, closes=200)
    assert [goal_of_test("g", test, now).due for now in (50, 150)] == [100, 200]


def test_a_goal_that_the_course_has_lost_is_not_called_reached(ladder):
    made = Student(ladder, "gone").plan()
    assert (made.steps, made.reached) == ((), False)


def test_what_nothing_teaches_is_named_and_holds_nothing_up():
    release = builders.release(builders.course((Chapter("c", "C", 7, ("tables",), ("n",)),)))
    made = Student(release, "c").plan()
    assert [chapter.id for chapter in made.chapters] == ["c"]
    assert "Tables" in untaught_note(made, release.outline.notion_titles)


def test_a_chapter_with_no_questions_is_read_and_its_prerequisites_still_count():
    course = builders.course(chain(3))
    course = replace(course, questions=tuple(each for each in course.questions if each.chapter != "c1"))
    student = Student(builders.release(course), "c2")
    student.scores("c0", 1)
    titles = [step_title(step) for step in student.plan().steps]
    assert titles == ["Read: C0", "Quiz: C0", "Read: C1", "Read: C2", "Quiz: C2"]


def test_a_learned_order_is_followed_only_while_it_is_fresh_and_lawful(ladder):
    student = Student(ladder, "c3")
    student.scores("c1", 1)

    def learned(*order):
        return LearnedPlan.of(student.learner, student.goal, order, student.now)

    good = learned("c1", "c3")
    assert (student.order(good), student.plan(good).learned) == (["c1", "c3"], True)
    unlawful = [learned("c3", "c1"), learned("c2", "c3"), learned("c1", "c2"), learned("gone")]
    stale = [replace(good, goal="other"), replace(good, release="other"), replace(good, made=START - 8 * DAY)]
    assert all(student.plan(each) == student.plan() for each in unlawful + stale)
    for _ in range(5):
        student.now += DAY / 12
        student.sits(Brief.of_chapter("c9"), right=0)
    assert not student.plan(good).learned


def tangle(rng):
    """Chapters that need any others of their grade or below, with cycles, untaught notions and missing questions."""
    grades = [rng.choice((6, 7)) for _ in range(9)]
    needs = {n: {m for m in rng.sample(range(11), 3) if m != n} for n in range(9)}
    chapters = [Chapter(f"c{n}", f"C{n}", grades[n], tuple(f"n{m}" for m in needs[n]), (f"n{n}",)) for n in needs]
    course = builders.course(tuple(chapters), per_chapter=1)
    course = replace(course, questions=tuple(each for each in course.questions if each.chapter != "c8"))
    return course, {f"c{n}": {f"c{m}" for m in needs[n] if m < 9 and grades[m] <= grades[n]} for n in needs}


def builds_on(needs, chapter):
    found = set(needs[chapter])
    for _ in needs:
        found = found.union(*(needs[each] for each in found))
    return found


@pytest.mark.parametrize("seed", range(25))
def test_on_any_map_the_plan_ends_and_never_puts_a_chapter_before_an_unmet_prerequisite(seed):
    rng = random.Random(seed)
    course, needs = tangle(rng)
    student = Student(builders.release(course), *rng.sample(sorted(needs), rng.randint(1, 3)))
    goes = {chapter: rng.choice((0, 0, 1, 4)) for chapter in needs}  # that it takes to learn it
    unmet = set(rng.sample(sorted(needs.keys() - {"c8"}), 2))
    for chapter in sorted(unmet):
        student.scores(chapter, 1)
    for _ in range(150):
        learned = LearnedPlan.of(student.learner, student.goal, rng.sample(sorted(needs), 8), student.now)
        if not (steps := plan(student.learner, student.goal, student.now, learned).steps):
            break
        quizzes = [step.chapter.id for step in steps if step.brief]
        for place, chapter in enumerate(quizzes):
            outside_cycles = {need for need in needs[chapter] & unmet if chapter not in builds_on(needs, need)}
            assert outside_cycles <= set(quizzes[:place])
        assert all("“”" not in step_reason(step) for step in steps)
        chapter = steps[0].chapter.id
        student.takes(steps[0], 1 if goes[chapter] > 0 else 5)
        if steps[0].brief:
            unmet = unmet | {chapter} if goes[chapter] > 0 else unmet - {chapter}
            goes[chapter] -= 1
    assert student.plan().reached
