"""Hints, steps, second tries and fixing mistakes on the server's pages, and what they leave in the log."""

import random
import time
from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from mobile_app.screens.commands import GoOn, StartTest
from notions.authoring.responses import respond
from notions.learner.assignment import Kind
from notions.learner.records import Answer, Help
from server.accounts.models import User
from server.assignments.setting import Terms
from server.fitting.evidence import load_evidence
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.export import export
from server.traces.models import Record
from tests.assigning import set_assignment
from tests.blocking import sync
from tests.helped import add_help
from tests.server.in_process import study_of
from tests.server.student_pages import HOME, Page, do, plain

KEY = ("Right answer", "Because.")


@pytest.fixture
def ada(sums, folder, cinq, client):
    cinq("import", add_help(folder), "--course", "sums")
    cinq("publish", "sums")
    client.force_login(ada := User.objects.get(username="ada"))
    return ada


@pytest.fixture
def page(ada, client):
    return Page(client, client.get(f"{HOME}chapter/?chapter=adding")).onward()


def pick(page, words):
    ((name, value),) = [(name, value) for name, value, said in page.options if said == words]
    return page.onward(**{name: value})


def type_in(page, text):
    return page.onward(**{page.html.partition('<input form="entry" name="')[2].partition('"')[0]: text})


def shows(page, *phrases):
    return [each for each in phrases if each in page.words]


def finish(page, *picks):
    for words in picks:
        page = pick(page, words).onward()
    return page


def test_help_comes_a_piece_at_a_time_and_the_key_only_at_the_end(page):
    pieces = ("Think of", "Not the left", "Start from", "What is 11", "Count back", "Three fewer", "undoes", *KEY)
    assert shows(page, *pieces) == []
    page = pick(page, "worse")
    assert shows(page, "Try once more", *pieces) == ["Try once more"]
    assert "tried that already" in pick(page, "worse").words
    for count, label in enumerate(["Give me a hint", "Another hint", "step by step", "Next step", "Give me a hint"], 1):
        page = page.press(label)
        assert shows(page, *pieces) == list(pieces[:count])
        assert page.html.count('id="asked"') == page.html.count('id="now"') == 1
    assert "Hint 1 of 1" in type_in(page, "eight").words  # asked for again, and no try is spent
    page = type_in(type_in(page, "7"), "8")
    assert shows(page, "Three fewer", "Back to the question", *KEY) == ["Three fewer", "Back to the question"]
    page = pick(page.press("Next step"), "Squaring")  # one of two has no second try
    assert shows(page, "Halving", "Next step", "Because.") == ["Halving"]
    assert shows(pick(page, "right"), "You got there!", "Because.") == ["You got there!", "Because."]


def test_with_the_page_s_script_help_comes_without_a_redirect_and_a_reload_takes_no_more(page):
    page = pick(page, "worse").press("Give me a hint", scripted="")
    assert page.method == "POST"
    assert shows(page, "Think of", "Not the left") == shows(page.reload(), "Think of", "Not the left") == ["Think of"]


def test_a_second_miss_or_a_skip_shows_the_key_and_the_whole_solution(page):
    missed = pick(pick(page, "worse"), "wrong")
    for each in missed, missed.onward().press(">Skip<"):
        assert shows(each, *KEY, "Step 3 of 3", "Halving", "Check") == [*KEY, "Step 3 of 3", "Halving"]


def test_a_stale_or_repeated_tap_takes_no_more_help_and_the_question_is_still_there_later(page, client):
    page.press("Give me a hint")
    hinted = page.press("Give me a hint")
    assert shows(pick(page, "right"), "Your first answer counts", "Hint 1 of 2", "Hint 2", *KEY) == [
        "Your first answer counts",
        "Hint 1 of 2",
    ]
    hinted.press("Another hint")
    assert shows(hinted.press("Another hint"), "Hint 2 of 2", "Step 1") == ["Hint 2 of 2"]
    assert "Hint 2 of 2" in Page(client, client.get(HOME)).press("Finish my quiz").words


def test_a_right_answer_after_help_counts_as_a_wrong_one_everywhere(page, ada, tmp_path):
    page = pick(page.press("Give me a hint"), "right").onward()
    page = pick(pick(page, "wrong"), "right").onward()
    result = finish(page, "right", "right", "right")
    assert shows(result, "3 of 5 right", "2 questions to try again") == ["3 of 5 right", "2 questions to try again"]
    fixed = finish(result.press("Fix my mistakes"), "right", "right")
    assert shows(fixed, "3 of 5 right", "fixed every mistake") == ["3 of 5 right", "fixed every mistake"]

    study = study_of("ada", "sums", tmp_path)
    answers = sorted(study.records_of_kind(Answer), key=lambda each: each.position)
    assert [each.correct for each in answers] == [False, False, True, True, True]
    assert load_evidence("sums", study.outline).answers.correct.tolist() == [False, False, True, True, True]
    first = study.release.question(study.outline.bank.index[answers[0].item])
    mistaken = [replace(answers[0], response=respond(first, False, random.Random(0))), *answers[1:]]
    unaided = study.learner.new(study.release, study.learner.grade).after(mistaken)
    for part in "topics", "memories", "days", "tries":
        assert getattr(study.learner, part) == getattr(unaided, part)

    study.add(replace(study.records_of_kind(Help)[0], id="a" * 32))
    sync(study.profile)
    exported = export(ada)["records"]
    assert sum(each["kind"] == "help" for each in exported) == 6
    assert sum(each.get("asked_for_help", False) for each in exported) == 1
    erase(ada)
    assert not Record.objects.filter(kind=Help.kind).exists()
    study.profile.store.close()


def test_a_mistake_that_is_missed_again_can_be_tried_anew(page):
    result = finish(page.press(">Skip<").onward(), *["right"] * 4)
    again = result.press("Fix my mistakes").press("Give me a hint").press("Show the answer").onward()
    fresh = again.press("1 question to try again")
    assert shows(fresh, "Give me a hint", "Think of", *KEY) == ["Give me a hint"]
    beyond = fresh.client.get(fresh.address.replace("round=2", "round=3"), follow=True)
    assert "nothing to fix" in beyond.text


def test_a_test_offers_no_help_and_none_can_be_had_from_an_earlier_quiz(page, ada, sums, client):
    fixing = finish(page.press(">Skip<").onward(), *["right"] * 4).press("Fix my mistakes")
    terms = Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=time.time() - 60, length=5)
    page = Page(client, do(client, StartTest(set_assignment(sums, Kind.TEST, terms).pk)))
    sitting, words = page.address.rpartition("=")[2], ("hint", "Think of", "Start from", "Step 1", "to try again")
    seen = [page, fixing.press("Give me a hint"), fixing.reload()]
    name = page.options[0][0]
    seen.append(
        Page(client, client.post(page.address, {"do": f"give-answer/?sitting={sitting}&question={name}&for_help=1"}))
    )
    for position in range(5):
        page = pick(page, "wrong")
        seen += [page, *(Page(client, do(client, GoOn(sitting, position, round, 0, "help"))) for round in (0, 1))]
    assert "0 of 5 right" in page.words
    assert [(each.address, word) for each in seen for word in words if word in each.html] == []
    assert not Record.objects.filter(kind=Help.kind).exists()


def test_a_tutor_sees_who_needed_help(page, ada, sums, cinq):
    page = pick(page.press("Give me a hint").press("Another hint").press("step by step"), "right").onward()
    page = pick(page, "wrong").press("Show the answer").onward()
    sitting = finish(finish(page, *["right"] * 3).press("Fix my mistakes"), "right", "right").address.partition("=")[2]
    cinq("add-user", "boss", "--role", "admin")
    (tutor := Client()).force_login(User.objects.get(username="boss"))

    def report(name, **query):
        address = reverse(f"classes:{name}", args=[sums.classes.get().pk])
        return plain(tutor.get(address, {"course": "sums", "student": ada.pk} | query).text)

    tutor.post(reverse("classes:catch_up", args=[sums.classes.get().pk]) + "?course=sums")
    assert "needed help with 1" in report("student")
    each = report("sitting", sitting=sitting)
    assert "Question 1 Asked for help" in each
    assert "Afterwards 2 hints, 1 worked step, then right" in each
    assert "Afterwards Fixed after the quiz" in each
    assert report("missed").count(f"Who needed help 1 student {ada.name} : 2 hints, 1 worked step, then right") == 1
