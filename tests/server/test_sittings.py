"""Quizzes and tests in a browser, through the forms that their pages hold."""

import html
import re
import time
from types import SimpleNamespace

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.core.files.storage import default_storage
from django.test import Client
from django.utils import timezone

from mobile_app.screens.commands import StartQuiz, StartTest
from notions.learner.assignment import Kind
from notions.learner.records import Answer, Followed, Problem, ProblemReport, SittingEnd, Suggested
from server.accounts.models import User
from server.assignments.setting import Terms
from server.courses.drafts import load_draft
from server.courses.parts import Parts
from server.courses.stored import draft_question
from server.lifecycle.privacy.retention import expire_all
from server.sittings import moves, rebuilding
from server.sittings.models import Opening
from server.traces.learners import live
from server.traces.models import Record
from server.traces.regrade_orders import follow_release, order_regrade
from server.traces.regrading import records_of, regrade_course
from server.web.student import study
from tests import every_kind
from tests.answering import move_key
from tests.assigning import set_assignment
from tests.server.student_pages import Page, do


@pytest.fixture
def ada(sums):
    return User.objects.get(username="ada")


@pytest.fixture
def start(ada):
    def start(student=ada, language="en", assignment="", purpose="chapter", **quiz):
        client = Client(headers={"Accept-Language": language})
        client.force_login(student)
        return Page(client, do(client, StartTest(assignment) if assignment else StartQuiz(purpose, **quiz)))

    return start


@pytest.fixture
def held(ada):
    return lambda kind: [record for record in records_of(ada.pk, "sums") if isinstance(record, kind)]


@pytest.fixture
def republish(cinq, folder, sums):
    def republish():
        cinq("import", folder, "--course", "sums")
        cinq("publish", "sums")

    return republish


@pytest.fixture
def kinds(folder, republish):
    every_kind.add_to(folder)
    republish()


@pytest.fixture
def clock(monkeypatch):
    """The server's, which stands still until its `now` is moved."""
    clock = SimpleNamespace(now=time.time())
    monkeypatch.setattr(study, "time", SimpleNamespace(time=lambda: clock.now))
    return clock


@pytest.fixture
def timed_test(sums, clock):
    terms = Terms(
        chapters=["adding", "times"], classes=list(sums.classes.all()), opens=clock.now - 10, length=5, minutes=2
    )
    return set_assignment(sums, Kind.TEST, terms).pk


def as_another_process():
    rebuilding._step.cache_clear()


def test_every_kind_is_marked_and_no_page_holds_its_key_before_the_answer(kinds, sums, start, held, phone):
    questions = [each for each in load_draft(sums).questions if each.chapter == "kinds"]
    ids = {id for each in questions for choice in each.choices for id in (choice.id, choice.match_id)}
    page = start(chapter="kinds")
    telling = {"678.5", "indivisible", "two quarters", "add the bottoms", "kinds-", Opening.objects.get().secret, *ids}
    for _ in range(5):
        visible = re.sub(
            r'(name="csrfmiddlewaretoken" value=|X-CSRFToken": )"[^"]+"|(sitting|shown)=[\w.]+', "", page.html
        )
        assert [each for each in telling if each in visible] == []
        feedback = page.answer()
        assert "<title>Right!" in feedback.html
        page = feedback.onward()
    assert "5 of 5 right" in page.words
    assert "Chapter mastered" in page.words
    assert Record.objects.graded().filter(correct=True, grade=7).count() == 5
    assert [each["kind"] for each in phone.sync()["records"]] == [*["answer"] * 5, "sitting_end", "suggested"]


def test_the_order_of_choices_and_matches_comes_from_a_secret_and_survives_a_reload(kinds, start):
    page = start(chapter="kinds")
    for words in sorted(["Which is", "Match each"], key=lambda words: words not in page.asked):
        Opening.objects.all().delete()
        page, orders = start(chapter="kinds").skip_to(words), set()
        assert page.reload().options == page.options
        for secret in range(25):
            Opening.objects.update(secret=f"secret{secret}")
            orders.add(page.reload().options[0][2])
        assert len(orders) == 3


def test_wrong_answers_are_shown_beside_the_right_ones(kinds, start):
    wrong = {
        "Which is": (["two sixths"], "two sixths Your answer Do not add the bottoms."),
        "Which are": (["two"], "four You missed this one"),
        "half of": ("7", "7 Your answer 678.5 Right answer"),
        "two divisors": ("<b>odd", "<b>odd Your answer indivisible Right answer"),
        "Match each": (["four", "three", "five"], "triangle Your answer four Right answer three"),
    }
    page = start(chapter="kinds")
    for _ in range(5):
        answer, told = next(each for words, each in wrong.items() if words in page.asked)
        feedback = page.answer(answer)
        assert "<title>Not quite" in feedback.html
        assert told in feedback.words
        page = feedback.onward()
    assert "0 of 5 right" in page.words
    assert "Time to revise" in page.words


def test_an_answer_that_cannot_be_read_is_asked_again_with_what_was_typed(kinds, edit, republish, start, held):
    edit("course.toml", "title", 'language = "fr"\ntitle')
    republish()
    page = start(chapter="kinds").skip_to("half of")
    before = len(held(Answer))
    for typed, told in ("678.500", "can be read two ways"), ("six", "Type just a number"), ("1" * 201, "too long"):
        again = page.answer(typed)
        assert (again.status, told in again.words, f'value="{typed}"' in again.html) == (400, True, True)
    assert len(held(Answer)) == before
    assert "<title>Right!" in again.answer("678,5").html


@pytest.mark.parametrize(("second", "is_right"), [("2(x-2)(x+2)", True), ("2(x²-4)", False), ("2x²-8", False)])
def test_a_near_miss_is_asked_again_once_and_a_double_tap_does_not_count(
    folder, republish, start, held, second, is_right
):
    every_kind.add_typed_to(folder)
    republish()
    page = start(chapter="typed")
    page.answer("2(x²-4)")
    again = page.answer("2(x²-4)")
    assert ("not fully factorised" in again.words, held(Answer)) == (True, [])
    feedback = again.answer(second)
    assert [(each.response, each.correct) for each in held(Answer)] == [((second,), is_right)]
    assert is_right or "2(x + 2)(x − 2)" in feedback.words


def test_a_form_without_one_whole_choice_is_asked_again(start, held):
    page = start(chapter="adding")
    for choice in [], ["9"], ["0", "1"], ["x"]:
        assert page.onward(**{page.field: choice}).status == 400
    assert held(Answer) == []


@pytest.mark.parametrize("script", [{}, {"scripted": ""}])
def test_a_double_click_back_reload_and_a_second_tab_count_the_first_answer_once(start, held, script):
    page = start(chapter="adding")
    assert start(chapter="adding").address == page.address
    for position in range(5):
        as_another_process()
        assert page.reload().asked == page.asked
        feedback = page.answer(**script)
        assert feedback.method == ("POST" if script else "GET")
        as_another_process()
        assert page.answer(**script).words == feedback.words == feedback.reload().words
        other_tab = page.answer(["wrong"], **script)
        assert "<title>Right!" in other_tab.html
        assert "Your first answer counts" in other_tab.words
        assert [answer.position for answer in held(Answer)] == list(range(position + 1))
        page = feedback.onward()
    assert page.reload().words == page.words
    assert (len(held(SittingEnd)), len(held(Suggested))) == (1, 1)


def test_of_two_processes_that_read_the_same_log_only_one_writes(start, ada, held):
    page = start(chapter="adding")
    stale = rebuilding.find(Opening.objects.get().pk, ada.pk, "sums")
    page.answer()
    after = moves.answer(stale, stale.sitting.question, (), 0, time.time())
    assert [answer.correct for answer in held(Answer)] == [answer.correct for answer in after.sitting.answers] == [True]


def test_a_sync_between_the_reading_and_the_writing_loses_no_answer(start, ada, held, phone, answer):
    start(chapter="times")
    stale = rebuilding.find(Opening.objects.get().pk, ada.pk, "sums")
    phone.sync(answer(), answer(sitting=stale.key.id, version="unknown.version"))
    after = moves.answer(stale, stale.sitting.question, (), 0, time.time())
    assert (len(after.sitting.answers), len(held(Answer))) == (1, 3)


def test_a_sitting_finishes_on_the_release_that_it_began_with(start, sums, folder, republish, held):
    page, first = start(chapter="adding"), live(sums).id
    path = folder / "questions" / "adding.toml"
    path.write_text(path.read_text().replace('"worst"', '"newer"'))
    republish()
    for _ in range(5):
        as_another_process()
        assert "worst" in page.words
        page = page.answer().onward()
    assert {answer.release for answer in held(Answer)} == {first} != {live(sums).id}


def test_a_report_replaces_an_unanswered_question_and_is_sent_once(start, held):
    page = start(chapter="adding")
    form = page.press("Report a problem")
    replaced, _ = (form.onward(problem="unclear", note="Why?") for _ in range(2))
    assert "Question 1 of 5" in replaced.words
    assert "Thanks" in replaced.words
    assert replaced.asked != page.asked
    assert page.answer().asked == replaced.asked
    feedback = replaced.answer()
    thanked, _ = (feedback.report(problem="wrong_key") for _ in range(2))
    assert "<title>Right!" in thanked.html
    assert "Report a problem" not in thanked.words
    assert [(each.problem, each.note) for each in held(ProblemReport)] == [("unclear", "Why?"), ("wrong_key", "")]
    assert len(held(Answer)) == 1


def test_a_picture_is_served_without_its_name_and_a_lost_one_sets_its_question_aside(kinds, sums, start, held):
    page = start(chapter="pictured").skip_to("right angle")
    address = html.unescape(re.search('<img src="(.*?)"', page.html)[1])
    assert "yes-it-is" not in page.html
    assert page.client.get(address)["Content-Type"] == "image/png"
    release = live(sums)
    assert page.client.get(f"{address}&part={release.contents.chapters['pictured'].digest}").status_code == 404
    default_storage.delete(Parts("sums").name(release.contents.media["yes-it-is.png"].digest))
    page = page.reload()
    if "a rectangle" in page.words:
        assert "could not be shown" in page.words
        page = page.answer().onward()
    assert "of 1 right" in page.words
    assert [(each.question, each.problem) for each in held(ProblemReport)] == [("pictured-angle", Problem.CANNOT_SHOW)]


def test_a_followed_suggestion_is_recorded_once(start, held):
    page = start(chapter="adding")
    for _ in range(5):
        page = page.answer().onward()
    second = held(Suggested)[0].chapters[1]
    assert {f"chapter={second}" in page.press("rank=2").address for _ in range(2)} == {True}
    assert [(each.chapter, each.rank) for each in held(Followed)] == [(second, 2)]


def test_placement_practice_and_review_run_to_their_results_in_french(start, held, clock):
    forms = [
        ({"purpose": "placement"}, 10),
        ({"purpose": "practice", "notions": ("sums",), "level": "harder"}, 5),
        ({"purpose": "review", "notions": ("sums",)}, 5),
    ]
    for form, length in forms:
        page = start(language="fr", **form)
        for _ in range(length):
            assert "Skip" not in page.words
            page = page.answer().onward()
        assert f"{length} sur {length}" in page.words or f"sur {length}" in page.words
        clock.now += 200 * 86_400
    assert [end.purpose for end in held(SittingEnd)] == ["placement", "practice", "review"]


@pytest.mark.parametrize(
    "form",
    [{"chapter": "none"}, {"purpose": "practice", "notions": ("none",)}, {"purpose": "review"}, {"purpose": "test"}],
)
def test_a_quiz_on_nothing_is_refused_in_words(start, form):
    assert "There are no questions on this yet" in start(**form).words
    assert not Opening.objects.exists()


def test_the_next_student_at_the_computer_can_neither_see_nor_answer_a_sitting(cinq, start, held):
    page = start(chapter="adding")
    assert "no-store" in page.client.get(page.address)["Cache-Control"]
    form = page.press("Report a problem")
    cinq("add-user", "ben", "--class", "7A")
    page.client.force_login(User.objects.get(username="ben"))
    assert page.asked not in page.reload().html + page.answer().html
    assert form.onward(problem="other").status == 404
    assert not Record.objects.exists()


def test_a_test_holds_its_verdicts_back_and_is_taken_once(timed_test, start, held):
    page = start(assignment=timed_test)
    assert start(assignment=timed_test).address == page.address
    assert "Finish your test first" in start(chapter="adding").words
    for number, answer in enumerate([["right"], ["wrong"], ["right"], ["right"], ["wrong"]], 1):
        assert f"Question {number} of 5" in page.reload().words
        assert not re.search("Right!|Not quite|Because|Right answer", page.words)
        assert " checked" not in page.html
        page = page.answer(answer, scripted="")
    assert "3 of 5 right" in page.words
    assert "Handed in" in page.words
    assert Record.objects.filter(assignment=timed_test).count() == 6
    assert "already taken" in start(assignment=timed_test).words
    assert "Question 1 of 5" in start(chapter="adding").words


def test_a_tests_result_waits_for_another_test_that_was_begun_on_a_phone(timed_test, sums, start, phone, answer):
    page = start(assignment=timed_test)
    for _ in range(4):
        page = page.answer(scripted="")
    other = set_assignment(sums, Kind.TEST, Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=1.6e9))
    phone.sync(answer(purpose="test", assignment=other.pk))
    assert page.answer(scripted="").address == "/play/sums/"


def test_the_server_keeps_the_time_and_takes_an_answer_sent_as_it_runs_out(timed_test, start, clock, held):
    page = start(assignment=timed_test)
    clock.now += 45
    page = page.answer()
    assert "1:15 left" in page.words
    assert held(Answer)[0].seconds == pytest.approx(45, abs=0.11)
    clock.now += 76
    result = page.answer()
    assert "2 of 5 right" in result.words
    assert "Time is up" in result.words
    assert "3 questions were not" in result.words


def test_an_answer_after_the_time_does_not_count(timed_test, start, clock, held):
    page = start(assignment=timed_test)
    clock.now += 121 + moves.BELL_GRACE
    assert "0 of 5 right" in page.answer().words
    assert (held(Answer), [end.unanswered for end in held(SittingEnd)]) == ([], [5])


def test_a_test_whose_page_was_closed_ends_when_its_time_does(timed_test, start, clock, held):
    start(assignment=timed_test).answer()
    moves.end_overdue_tests(clock.now + 119)
    assert held(SittingEnd) == []
    moves.end_overdue_tests(clock.now + 500)
    assert [(end.right, end.unanswered, end.time) for end in held(SittingEnd)] == [(1, 4, clock.now + 120)]


def test_a_test_may_be_handed_in_early_and_only_two_questions_set_aside(timed_test, start, held):
    page = start(assignment=timed_test).report(problem="other").report(problem="other")
    assert "Report a problem" not in page.words
    page = page.answer()
    asking = page.press("Hand it in now")
    assert {"1 of 5 right" in asking.press(">Hand in<").words for _ in range(2)} == {True}
    page.answer()
    assert (len(held(Answer)), len(held(SittingEnd))) == (1, 1)


def test_expiry_takes_the_saved_learner_and_the_sitting_goes_on(start, ada, phone, answer, clock):
    User.objects.update(created="2001-01-01T00:00Z")
    phone.sync(answer(time=clock.now - 1000))
    page = start(chapter="times")
    expire_all(clock.now - 500)
    assert bytes(Opening.objects.get().learner) == b""
    assert "<title>Right!" in page.reload().answer().html
    expire_all(clock.now + 500)
    assert not Opening.objects.exists()


def test_a_test_whose_end_came_back_from_a_phone_after_a_restore_blocks_nothing(timed_test, start):
    start(assignment=timed_test).press("Hand it in now").press(">Hand in<")
    Opening.objects.update(running_test=True)
    assert "Question 1 of 5" in start(chapter="adding").words


def test_a_question_runs_in_the_direction_of_its_course(edit, republish, start):
    edit("course.toml", "title", 'language = "ar"\ntitle')
    republish()
    page = start(chapter="adding")
    assert 'id="asked" class="text question" lang="ar" dir="rtl"' in page.html
    assert '<div class="text body" lang="ar" dir="rtl"' in page.answer().html


def test_a_regrade_reaches_an_answer_given_in_a_browser_and_its_result(sums, folder, republish, start):
    page = start(chapter="adding")
    for _ in range(5):
        page = page.answer().onward()
    old = draft_question(sums, id := Record.objects.earliest("number").graded_by.question)
    move_key(folder, "wrong", id)
    republish()
    order_regrade(sums, id, old.item, draft_question(sums, id).item, "Expert")
    follow_release(sums)
    regrade_course(sums)
    assert "4 of 5 right" in page.reload().words


@pytest.mark.parametrize("since", ["signed out", "session lapsed", "disabled", "new password", "left", "archived"])
def test_an_open_question_takes_no_answer_once_access_has_gone(cinq, sums, ada, start, held, since):
    page = start(chapter="adding").answer(scripted="").onward()
    {
        "signed out": lambda: Session.objects.all().delete(),
        "session lapsed": lambda: Session.objects.update(expire_date=timezone.now()),
        "disabled": lambda: User.objects.update(is_active=False),
        "new password": lambda: cinq("reset-password", "ada"),
        "left": ada.classes.clear,
        "archived": lambda: sums.classes.update(archived=True),
    }[since]()
    refused = page.answer(scripted="")
    assert refused.status == 404 if since in ("left", "archived") else refused.address.startswith("/sign-in/")
    assert len(held(Answer)) == 1


def test_a_session_key_that_a_visitor_made_up_is_never_kept(db):
    session = SessionStore("a" * 32)
    session["language"] = "fr"
    session.save()
    assert Session.objects.get().pk != "a" * 32


def test_what_was_entered_before_the_bell_counts_although_the_screen_stayed_locked(timed_test, start, clock, held):
    page = start(assignment=timed_test)
    command = html.unescape(re.search('data-do="(.*?)"', page.html)[1])
    page.client.post("/play/sums/entered/", {"do": command} | page.filled(["right"]))
    clock.now += 500
    page.client.post("/play/sums/entered/", {"do": command} | page.filled(["wrong"]))
    moves.end_overdue_tests(clock.now)
    assert [(end.right, end.unanswered) for end in held(SittingEnd)] == [(1, 4)]


def test_a_test_that_is_withdrawn_in_mid_sitting_frees_the_course(timed_test, sums, start):
    start(assignment=timed_test).answer()
    sums.assignments.update(withdrawn=True)
    assert "Question 1 of 5" in start(chapter="adding").words
