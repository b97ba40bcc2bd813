import random
from dataclasses import replace

import pytest

from irt.tracer import DAY
from mobile_app.screens.studying.plan_words import outlook, untaught_note
from notions.advice.planning.plan import LearnedPlan, chapter_goal, goal_of_test, no_goal
from notions.advice.planning.planner import plan
from notions.advice.reasons import reason
from notions.advice.suggestions import Why
from notions.authoring.journeys import Journey, scoring
from notions.course.content import Chapter
from notions.learner import snapshot
from notions.learner.assignment import Assignment, Kind
from notions.learner.brief import Brief, Purpose
from notions.learner.mastery import Standing, chapter_mastery
from notions.learner.records import Goal, from_plain, to_plain
from notions.learner.state import Learner
from tests import builders

START = 20_000 * DAY
PAUSE = 2 * 3600


def chain(length):
    return tuple(Chapter(f"c{n}", f"C{n}", 7, (f"n{n - 1}",) if n else (), (f"n{n}",)) for n in range(length))


@pytest.fixture(scope="module")
def ladder():
    return builders.release(builders.course(chain(12)))


class Student(Journey):
    def __init__(self, release, *targets, due=None, grade=7):
        self.goal = Goal(id="goal", course="sums", time=START, chapters=targets, due=due)
        super().__init__(Learner.new(release, grade).after([self.goal]), now=START)

    def plan(self, learned=None):
        return plan(self.learner, self.goal, self.now, learned)

    def order(self, learned=None):
        return [step.chapter.id for step in self.plan(learned).steps]

    def sits(self, brief, right):
        self.sit(brief, scoring(right), PAUSE)

    def scores(self, chapter, right):
        self.sits(Brief.of_chapter(chapter), right)

    def reviews(self):
        return [step.brief.notions for step in self.plan().steps if step.why is Why.FADING]

    def quizzes_to_goal(self, known):
        """A chapter is learned in one go, once the one before it is known."""
        quizzes = []
        while self.plan().steps:
            brief, place = self.press_on(), int(self.advice.main.chapter.id[1:])
            self.sits(brief, 5 if place in known else 1)
            quizzes.append(place)
            known = known | {place} if place == 0 or place - 1 in known else known
            assert len(quizzes) < 60
        return quizzes


def test_the_latest_goal_stands_whatever_order_they_arrive_in(ladder):
    first, second = chapter_goal("a", "sums", 10, "c3"), chapter_goal("b", "sums", 20, "c5", by_tutor=True)
    assert from_plain([to_plain(second)]) == [second]
    learner = Learner.new(ladder, 7).after([second]).after([first])
    assert learner.goal == second
    assert learner.after([no_goal("c", "sums", 30)]).goal is None


def test_a_snapshot_gives_the_same_plan(ladder):
    student = Student(ladder, "c4", due=START + DAY)
    student.sits(Brief.of_chapter("c0"), right=1)
    student.press_on()
    thawed = snapshot.thaw(snapshot.freeze(student.learner), ladder, 7)
    assert plan(thawed, thawed.goal, student.now) == student.plan()


@pytest.mark.parametrize(("scores", "reached"), [((3,), False), ((3, 3), False), ((4, 4), True), ((5,), True)])
def test_a_goal_is_reached_when_it_is_mastered(ladder, scores, reached):
    student = Student(ladder, "c0")
    for right in scores:
        student.scores("c0", right)
    assert chapter_mastery(student.learner, ["c0"], student.now)["c0"].is_mastered is reached
    assert student.plan().reached is reached


def test_what_was_mastered_without_its_quiz_is_skipped(ladder):
    student = Student(ladder, "c2")
    for _ in range(2):
        student.sits(Brief.of_notion("n1"), right=5)
    assert chapter_mastery(student.learner, ["c1"], student.now)["c1"].standing is Standing.MASTERED
    assert student.order() == ["c2"]


def test_a_chapter_comes_back_when_later_answers_go_badly(ladder):
    student = Student(ladder, "c1")
    student.scores("c0", 5)
    assert student.order() == ["c1"]
    student.sits(Brief.of_notion("n0"), right=0)
    assert student.order() == ["c0", "c1"]


def test_a_mastered_chapter_vouches_for_what_lies_under_it_but_not_for_what_went_badly():
    student = Student(builders.release(), "times")
    student.scores("adding", 5)
    assert student.order() == ["times"]
    student.scores("counting", 1)
    assert student.order() == ["counting", "times"]


def test_mastering_a_chapter_beyond_the_goal_does_not_reach_it(ladder):
    student = Student(ladder, "c3")
    student.scores("c5", 5)
    assert student.order()[-1] == "c3"


def test_a_student_who_knows_most_of_the_earlier_grade_is_not_walked_through_it():
    release = builders.release(builders.course((*chain(11), replace(chain(12)[-1], grade=8))))
    assert Student(release, "c11", grade=8).quizzes_to_goal(set(range(10))) == [11, 10, 9, 10, 11, 11]


def test_a_student_who_knows_nothing_loses_no_quiz_to_checks(ladder):
    assert Student(ladder, "c5").quizzes_to_goal(set()) == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5]


def test_a_lucky_quiz_does_not_keep_a_student_from_their_goal(ladder):
    student = Student(ladder, "c5")
    student.scores("c4", 5)
    assert student.quizzes_to_goal({0, 1, 2})[-1] == 5


def test_each_bad_quiz_is_followed_by_one_lesson(ladder):
    student, taken = Student(ladder, "c0"), []
    for _ in range(3):
        taken.append(student.plan().steps[0].lesson)
        student.sits(student.press_on(), 1)
    assert taken == [None, 1, 0]


def test_what_is_fading_and_needed_is_reviewed_once(ladder):
    student = Student(ladder, "c1")
    student.sits(Brief.of_chapter("c0"), right=5)
    student.sits(Brief.of_chapter("c7"), right=1)
    assert student.reviews() == []
    student.now += 60 * DAY
    review = student.plan().steps[0]
    assert review.brief == Brief(Purpose.REVIEW, notions=("n0",))
    student.sits(review.brief, right=4)
    assert student.reviews() == []


def test_there_is_at_most_one_review_a_day(ladder):
    student = Student(ladder, "c1")
    student.scores("c0", 5)
    student.scores("c7", 0)
    student.now += 60 * DAY
    student.sits(Brief(Purpose.REVIEW, notions=("n7",)), right=0)
    assert student.reviews() == []
    student.now += DAY
    assert student.reviews() == [("n0",)]


def test_a_test_keeps_its_mastered_chapters_fresh_until_its_date(ladder):
    student = Student(ladder, "c0", due=START + 70 * DAY)
    student.scores("c0", 5)
    student.now += 60 * DAY
    assert student.advice.main.brief == Brief(Purpose.REVIEW, notions=("n0",))
    student.now += 20 * DAY
    assert student.advice.main.chapter.id == "c1"


def test_every_chapter_of_a_test_has_to_be_mastered_itself(ladder):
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
    assert [step.chapter.id for step in made.steps] == ["c"]
    assert "Tables" in untaught_note(made, release.outline.notion_titles)


def test_a_goal_with_no_questions_is_read_and_its_prerequisites_still_count():
    course = builders.course(chain(3))
    course = replace(course, questions=tuple(each for each in course.questions if each.chapter != "c1"))
    student = Student(builders.release(course), "c1")
    assert student.order() == ["c0", "c1"]
    student.scores("c0", 5)
    assert [(step.chapter.id, step.lesson) for step in student.plan().steps] == [("c1", 1)]
    student.press_on()
    assert student.plan().reached


def test_a_learned_order_is_followed_only_while_it_is_fresh_and_lawful():
    student = Student(builders.release(builders.course((*chain(10), Chapter("x", "X", 7, (), ("x",))))), "c1", "x")

    def learned(*order):
        return LearnedPlan.of(student.learner, student.goal, order, student.now)

    good = learned("x", "c0", "c1")
    assert student.order() == ["c0", "c1", "x"]
    assert (student.order(good), student.plan(good).learned) == (["x", "c0", "c1"], True)
    unlawful = [learned("x", "c1", "c0"), learned("x", "c1"), learned("gone")]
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
    course = builders.course(tuple(chapters), per_chapter=6)
    course = replace(course, questions=tuple(each for each in course.questions if each.chapter != "c8"))
    return course, {f"c{n}": {f"c{m}" for m in needs[n] if m < 9 and grades[m] <= grades[n]} for n in needs}


@pytest.mark.parametrize("seed", range(12))
def test_on_any_map_the_plan_ends_and_never_puts_a_chapter_before_an_unmet_prerequisite(seed):
    rng = random.Random(seed)
    course, needs = tangle(rng)
    student = Student(builders.release(course), *rng.sample(sorted(needs), rng.randint(1, 3)))
    goes = {chapter: rng.choice((0, 0, 1, 4)) for chapter in needs}  # that it takes to learn it
    for chapter in rng.sample(sorted(needs.keys() - {"c8"}), 2):
        student.scores(chapter, 1)
    for _ in range(80):
        learned = LearnedPlan.of(student.learner, student.goal, rng.sample(sorted(needs), 9), student.now)
        if not (steps := student.plan(learned).steps):
            break
        order, standings = [step.chapter.id for step in steps], student.advice.standings
        for place, step in enumerate(steps):
            unmet = {need.provider.id for need in standings[step.chapter].obstacles}
            assert unmet <= needs[step.chapter.id] & set(order[:place]) or not step.is_a_chapter
            assert "“”" not in reason(step, None, {})
        brief, chapter = student.press_on(), order[0]
        student.sits(brief, 1 if goes[chapter] > 0 else 5)
        goes[chapter] -= 1
    assert student.plan().reached
