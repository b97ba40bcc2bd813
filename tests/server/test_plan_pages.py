"""Goals and plans on a student's pages and on their tutor's."""

import html
import re
import time

import pytest

from irt.tracer import DAY
from mobile_app.screens.commands import SetGoal
from notions.advice.planning.plan import LearnedPlan
from notions.learner.assignment import Kind
from notions.learner.brief import Purpose
from notions.learner.records import new_id
from notions.plain import to_json
from server.accounts.models import User
from server.assignments.setting import Terms, withdraw
from server.insights.planning.models import PlanOrder, Policy
from server.sittings.starting import unfinished
from server.traces.models import Record
from server.web.tutor.reports import student_plan
from tests.assigning import set_assignment
from tests.replaying import learner_of
from tests.server.student_pages import HOME, Page, do
from tests.server.test_learning_pages import FRENCH, end, signed_in, words


@pytest.fixture
def ada(sums):
    return signed_in("ada")


@pytest.fixture
def tutor(cinq, sums):
    cinq("add-user", "tess", "--role", "tutor", "--class", "7A")
    return signed_in("tess")


@pytest.fixture
def part(sums):
    """The address of the tutor's view of Ada's plan."""
    return f"/classes/{sums.classes.get().pk}/student/plan/?student={User.objects.get(username='ada').pk}"


@pytest.fixture
def set_test(sums):
    def set_test(title, opens, chapters=("times",)):
        terms = Terms(title=title, chapters=chapters, classes=list(sums.classes.all()), opens=time.time() + opens)
        return set_assignment(sums, Kind.TEST, terms)

    return set_test


def aim(client, goal):
    return do(client, SetGoal(goal), f"{HOME}plan/")


def goals():
    return Record.objects.filter(kind="goal").count()


def test_a_goal_gives_a_plan_on_home_and_on_its_page_until_it_is_dropped(ada):
    assert "Pick a goal on the map" in words(ada.get(f"{HOME}plan/"))
    assert "Make this my goal" in words(ada.get(f"{HOME}neighbours/?chapter=squares"))
    assert re.search("Your goal Squares .*Squares This is what you are", words(aim(ada, "chapter:squares")))
    assert re.search("Next in your plan .*My plan: Squares", words(ada.get(HOME)))
    assert "See my plan" in words(ada.get(f"{HOME}chapter/?chapter=squares"))
    assert "Make this my goal instead" in words(ada.get(f"{HOME}chapter/?chapter=adding"))
    dropped = Page(ada, aim(ada, "none"))
    assert "Set a goal" in words(ada.get(HOME))
    assert "Your goal Squares" in dropped.press("Bring back my goal").words


def quiz(answer, chapter, right, at, **fields):
    """The records of a whole quiz, with every answer right or every one wrong."""
    of_it = {"sitting": (sitting := new_id()), "pick": "right" if right else "wrong"}
    answers = [answer(f"{chapter}-{n}", time=at + n, position=n, **of_it) for n in range(5)]
    return *answers, end(chapter=chapter, sitting=sitting, right=5 * right, asked=5, time=at + 9, **fields)


def test_after_a_bad_quiz_the_plan_leads_to_the_lesson_and_then_to_another_go(ada, phone, answer):
    phone.sync(*quiz(answer, "counting", False, time.time() - 60, strategy="revision"))
    assert "About Counting" in Page(ada, aim(ada, "chapter:counting")).press("Read the lesson").words
    assert "Have another go at this chapter" in words(ada.get(f"{HOME}plan/"))


def test_a_step_starts_its_own_quiz_once_and_the_plan_ends_with_mastery(ada, phone, answer):
    phone.sync(end(chapter="counting", right=5, asked=5, strategy="continuation"))
    plan = Page(ada, aim(ada, "chapter:counting"))
    assert plan.press("Take another quiz").address == plan.press("Take another quiz").address
    assert unfinished(phone.user.pk, "sums").sitting.brief.chapter == "counting"
    assert "Your quiz is waiting" in words(ada.get(HOME))
    phone.sync(*quiz(answer, "counting", True, time.time() - 20))
    assert "reached your goal" in plan.reload().words


def test_a_review_step_asks_only_what_the_goal_builds_on(ada, phone, answer):
    User.objects.update(created="2020-01-01T00:00Z")
    for chapter in "counting", "squares":
        phone.sync(*quiz(answer, chapter, True, time.time() - 200 * DAY))
    page = Page(ada, aim(ada, "chapter:adding")).press("Start the review")
    assert "Question 1 of 5" in page.words, page.words
    brief = unfinished(phone.user.pk, "sums").sitting.brief
    assert (brief.purpose, brief.notions) == (Purpose.REVIEW, ("number",))


def test_a_test_to_come_is_a_goal_with_its_date(ada, sums, phone, set_test):
    test = set_test("Friday <test>", 20 * DAY)
    assert "Get ready for a test Friday <test>" in words(ada.get(f"{HOME}plan/"))
    assert re.search(r"Your goal Friday <test> The test is in \d+ days", words(aim(ada, f"test:{test.id}")))
    goal = learner_of(phone.user, sums).goal
    assert (goal.chapters, goal.due, goal.by_tutor) == (("times",), test.opens, False)


def test_a_goal_loses_its_date_when_its_test_is_withdrawn(ada, tutor, part, set_test):
    test = set_test("Friday", 20 * DAY)
    assert f'value="test:{test.id}"' in tutor.get(part).text
    tutor.post(part, {"goal": f"test:{test.id}"})
    assert "The test is" in words(tutor.get(part))
    withdraw(test)
    for page in words(ada.get(f"{HOME}plan/")), words(tutor.get(part)):
        assert ("The test is" in page, "Times tables This is what" in page) == (False, True)


def test_a_goal_that_cannot_be_is_refused_with_its_cause(ada, tutor, part, set_test):
    withdraw(gone := set_test("Gone", DAY))
    causes = {"x": "Pick a chapter or a test", "chapter:\0": "no longer part", f"test:{gone.id}": "no longer to come"}
    for goal, cause in causes.items():
        for response in aim(ada, goal), tutor.post(part, {"goal": goal}):
            assert (response.status_code, cause in words(response)) == (400, True)
    assert goals() == 0


def test_no_goal_is_set_and_no_step_starts_during_a_test(ada, phone, answer, set_test):
    plan = Page(ada, aim(ada, "chapter:squares"))
    phone.sync(answer(purpose="test", assignment=set_test("Friday", -60).id))
    for said in words(aim(ada, "none")), plan.onward().words:
        assert ("The rest of the course is back" in said, "Squares" in said) == (True, False)
    assert (goals(), unfinished(phone.user.pk, "sums")) == (1, None)


def test_the_plan_is_in_french_for_a_student_who_reads_it_and_not_for_their_tutor(ada, tutor, part):
    aim(ada, "chapter:squares")
    for page in "plan/", "chapter/?chapter=adding":
        french = words(ada.get(HOME + page, headers=FRENCH))
        assert ("objectif" in french, "goal" in french) == (True, False)
    assert "This is what you are aiming for" in words(tutor.get(part))


def test_a_tutor_sets_and_clears_a_goal_with_no_script(ada, tutor, part):
    assert "No goal yet" in words(tutor.get(part))
    assert "The goal is set" in words(tutor.post(part, {"goal": "chapter:squares"}, follow=True))
    assert "Goal: Squares set by a tutor" in words(tutor.get(part))
    assert "My plan: Squares A goal from your teacher" in words(ada.get(HOME))
    aim(ada, "chapter:times")
    assert "Goal: Times tables their own choice" in words(tutor.get(part))
    tutor.post(part, {"goal": "none"})
    assert "Set a goal" in words(ada.get(HOME))


def test_a_tutor_turns_the_pages_of_a_long_plan(ada, tutor, part, monkeypatch):
    monkeypatch.setattr(student_plan, "_STEPS_A_PAGE", 1)
    aim(ada, "chapter:squares")
    first = tutor.get(part, headers={"HX-Request": "true"})
    assert re.search("^Study plan .*Doubling You need this .* 1.1 of 2", words(first))
    later = html.unescape(re.search('href="([^"]+)"[^>]*>Later', first.text)[1])
    assert re.search("Squares This is what .*Earlier 2.2 of 2", words(tutor.get(later)))


def test_a_tutor_has_no_say_outside_their_current_class(cinq, sums, tutor, part):
    cinq("add-user", "zed")
    stranger = re.sub(r"student=\d+", f"student={User.objects.get(username='zed').pk}", part)
    for address in stranger, f"{part}&course=other":
        assert {tutor.get(address).status_code, tutor.post(address, {"goal": "none"}).status_code} == {404}
    sums.classes.update(archived=True)
    assert {tutor.get(part).status_code, tutor.post(part, {"goal": "none"}).status_code} == {404}
    assert goals() == 0


def test_a_long_history_is_gone_through_before_a_plan_is_shown(ada, tutor, part, phone, answer, monkeypatch):
    monkeypatch.setattr(student_plan, "_RECORDS_A_REQUEST", 4)
    phone.sync(*(answer(f"adding-{n}", time=1_700_000_000.0 + n) for n in range(6)))
    tutor.post(part, {"goal": "chapter:squares"})
    assert "Still going through their answers" in words(tutor.get(part))
    assert "Goal: Squares" in words(tutor.get(part))


def test_both_pages_follow_a_learned_plan_only_while_it_is_switched_on(ada, tutor, part, sums, phone, set_test):
    test = set_test("Friday", 20 * DAY, ["doubling", "times"])
    aim(ada, f"test:{test.id}")
    learner, now = learner_of(phone.user, sums), time.time()
    body = to_json(LearnedPlan.of(learner, learner.goal, ["times", "doubling"], now))
    policy = Policy.objects.create(course=sums, on=True, digest="weights", state=Policy.State.TRAINED)
    kept = {"student": phone.user, "course": "sums", "basis": "", "number": 1}
    PlanOrder.objects.create(policy=policy, digest="weights", made=now, body=body, **kept)

    def up_next():
        return [re.search(r"Up next:? (\w+)", words(page))[1] for page in (ada.get(f"{HOME}plan/"), tutor.get(part))]

    assert up_next() == ["Times", "Times"]
    assert "learned on the server" in words(tutor.get(part))
    Policy.objects.update(on=False)
    assert up_next() == ["Doubling", "Doubling"]
