"""The early warning: who is warned of, why, its track record, and who never sees it."""

import csv
import html
import io
import json
import re
import subprocess
import sys
import time

import numpy as np
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from irt.fitting.evaluation.baselines import QuestionMean
from notions.learner.assignment import Kind
from notions.learner.records import new_id
from notions.plain import to_json
from server.accounts.models import User
from server.assignments.setting import Terms
from server.classes.models import SchoolClass
from server.fitting import ranking
from server.fitting.evidence import load_evidence
from server.insights.warning.models import Forecast, TrackRecord
from server.insights.warning.outlook import Outcome, outcomes_in, outlook_in
from server.insights.warning.renewal import renew_forecasts
from server.insights.warning.track_record import tally
from server.lifecycle.privacy.erasure import erase
from server.releases import deep_models
from server.releases.models import Entrant, live_release
from tests.assigning import set_assignment
from tests.server.test_ranking import write_alternating

HOUR, DAY = 3600, 86_400
RIGHT, WRONG = ["right"] * 6, ["wrong"] * 6


@pytest.fixture
def tutor(cinq, sums):
    cinq("add-user", "tom", "--role", "tutor", "--class", "7A")
    client = Client()
    client.force_login(User.objects.get(username="tom"))
    client.list = f"/classes/{SchoolClass.objects.get().pk}/warnings/"
    return client


@pytest.fixture
def quiz(answer):
    """Call it for the records of one finished sitting, which began `ago` seconds ago."""

    def build(chapter, picks, ago, questions=range(12), **fields):
        sitting, start = new_id(), time.time() - ago
        answers = [
            answer(f"{chapter}-{number}", pick, sitting=sitting, position=n, time=start + n, **fields)
            for n, (number, pick) in enumerate(zip(questions, picks, strict=False))
        ]
        end = {"kind": "sitting_end", "id": new_id(), "course": "sums", "time": start + 20, "sitting": sitting}
        return [*answers, end | {"chapter": chapter, "right": picks.count("right"), "asked": len(picks)} | fields]

    return build


@pytest.fixture
def enrol(cinq, phone_of, quiz):
    """Call it for a student who gave those picks in two quizzes, two days ago."""

    def with_two_quizzes(username, picks, school_class="7A"):
        cinq("add-user", username, "--class", school_class)
        phone = phone_of(username)
        phone.sync(*quiz("counting", picks, 2 * DAY + HOUR), *quiz("adding", picks, 2 * DAY))
        return phone

    return with_two_quizzes


@pytest.fixture
def assign(sums):
    def set_work(kind, title, *chapters, opens=-DAY, **terms):
        classes = list(SchoolClass.objects.filter(name="7A"))
        terms = Terms(title=title, chapters=list(chapters), classes=classes, opens=time.time() + opens, **terms)
        return set_assignment(sums, kind, terms)

    return set_work


def warned(tutor):
    rows = csv.DictReader(io.StringIO(tutor.get(tutor.list, {"csv": 1}).text.removeprefix("\ufeff")))
    return {row["Student"]: row for row in rows}


def stored(phone):
    renew_forecasts.call()
    return Forecast.objects.get(student=phone.user)


def coming(phone):
    return {(each.kind, each.title) for each in outlook_in(stored(phone).outlook).prospects}


def outcomes(phone):
    return {each.key: each for each in outcomes_in(stored(phone).outcomes)}


def test_the_first_page_warns_of_weak_students_of_the_tutors_own_classes_on_enough_answers(cinq, tutor, enrol, assign):
    cinq("add-class", "7B", "--grade", 7, "--course", "sums")
    for name, picks in ("strong", RIGHT), ("shaky", ["right", *WRONG[1:]]), ("weak", WRONG), ("new", WRONG[:4]):
        enrol(name, picks)
    enrol("stranger", WRONG, "7B")
    assign(Kind.TEST, "<b>Friday</b>", "times")
    renew_forecasts.call(User.objects.get(username="tom"))
    assert (list(warned(tutor)), Forecast.objects.count()) == (["weak", "shaky"], 4)
    renew_forecasts.call()
    page = tutor.get("/").text
    assert re.findall('aria-label="Warning for (\\w+)"', page) == ["weak", "shaky"]
    assert all(words in page for words in ("&lt;b&gt;Friday", "Too few results yet", "Too early to say for 2 students"))


def test_coming_is_set_work_and_the_next_test_or_else_the_next_chapter(enrol, assign, quiz):
    ben = enrol("ben", WRONG)
    assert coming(ben) == {("next", "Counting"), ("next", "Adding")}  # as the adviser tells him
    assign(Kind.TEST, "Later", "adding", opens=9 * DAY)
    assign(Kind.TEST, "Sooner", "times", opens=DAY)
    assign(Kind.CHAPTERS, "Homework", "times", "doubling")
    assert coming(ben) == {("test", "Sooner"), ("assigned", "Times tables"), ("assigned", "Doubling")}
    ben.sync(*quiz("doubling", WRONG, HOUR))
    assert coming(ben) == {("test", "Sooner"), ("assigned", "Times tables")}


def test_a_reason_is_told_in_its_readers_language_whoever_had_it_worked_out(tutor, enrol, assign):
    enrol("ben", ["right", *WRONG[1:]])
    assign(Kind.CHAPTERS, "Homework", "doubling")
    with translation.override("fr"):
        renew_forecasts.call()
    assert "Low in “sums”" in tutor.get("/").text
    assert re.search(r"Faible en «.sums.» \(\d+.%\).: 1 sur 6", tutor.get("/", headers={"Accept-Language": "fr"}).text)


def test_a_reason_links_to_the_very_answers_that_it_counts(tutor, enrol, assign):
    enrol("ben", ["right", *WRONG[1:]])
    assign(Kind.CHAPTERS, "Homework", "doubling")
    renew_forecasts.call()
    link, words = re.search(r'href="([^"]+)#reason-1">([^<]+)', tutor.get("/").text).groups()
    assert re.fullmatch(r"Low in “sums” \(\d+%\): 1 right of 6", words)
    evidence = tutor.get(html.unescape(link)).text.partition('id="reason-1"')[2].partition('id="reason-2"')[0]
    (sitting,) = re.findall(r'href="([^"]+)"', evidence)
    shown = tutor.get(html.unescape(sitting)).text
    assert ("Question adding-5?" in shown, shown.count('class="wrong"')) == (True, 4)  # a quiz counts its first five


@pytest.mark.parametrize("change", ["an answer", "new work", "a grade", "a day"])
def test_an_earlier_warning_stays_and_is_marked_until_it_is_renewed(tutor, enrol, assign, quiz, monkeypatch, change):
    ben, now = enrol("ben", WRONG), time.time()
    renew_forecasts.call()
    assert "Warning for ben" in tutor.get("/").text
    {
        "an answer": lambda: ben.sync(*quiz("times", WRONG, HOUR)),
        "new work": lambda: assign(Kind.CHAPTERS, "Homework", "times"),
        "a grade": lambda: SchoolClass.objects.update(grade=8),
        "a day": lambda: monkeypatch.setattr("time.time", lambda: now + DAY + HOUR),
    }[change]()
    page = tutor.get("/").text
    assert ("Warning for ben" in page, "is an earlier one" in page) == (True, True)
    renew_forecasts.call()
    page = tutor.get("/").text
    assert ("Warning for ben" in page, "is an earlier one" in page) == (True, False)


def test_a_round_that_runs_out_of_time_is_carried_on(enrol, monkeypatch):
    for name in "ben", "cat":
        enrol(name, WRONG)
    monkeypatch.setattr("server.insights.renewal.SECONDS", -1)
    monkeypatch.setattr("server.insights.renewal._MOST_AT_ONCE", 1)
    assert [(renew_forecasts.call(), Forecast.objects.count()) for _ in range(2)] == [(True, 1), (False, 2)]


def test_failing_goes_by_level_so_one_score_passes_on_hard_questions_and_fails_on_easy_ones(enrol, quiz, assign):
    test, picks = assign(Kind.TEST, "Friday", "times"), ["right", "wrong"] * 2
    reached = {}
    for name, questions in ("easy", range(0, 12, 3)), ("hard", range(2, 12, 3)):
        phone = enrol(name, RIGHT)
        phone.sync(*quiz("times", picks, HOUR, questions, purpose="test", assignment=test.id))
        reached[name] = outcomes(phone)[f"test {test.id}"].level
    assert reached["easy"] < 0.4 < reached["hard"]


def test_what_would_have_been_expected_knows_neither_the_outcome_nor_later_models(cinq, folder, edit, enrol, quiz):
    ben, cat, dan = (enrol(name, WRONG) for name in ("ben", "cat", "dan"))
    ben.sync(*quiz("times", RIGHT, DAY), *quiz("doubling", RIGHT, HOUR))
    cat.sync(*quiz("times", WRONG, DAY))
    passed, failed = (outcomes(each)["chapter times"] for each in (ben, cat))
    assert (passed.expected, passed.score) == (pytest.approx(failed.expected, abs=1e-4), 0)
    assert failed.level < 0.4 < passed.level
    assert "chapter adding" not in outcomes(cat)  # only six answers came before it

    late = quiz("times", WRONG, DAY)
    for _ in range(4):
        edit("questions/times.toml", '"hard"', '"easy"')
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    dan.sync(*late)
    assert outcomes(dan)["chapter times"].expected == pytest.approx(failed.expected, abs=1e-4)


def test_a_retry_counts_only_once_the_chapter_is_assigned_and_looking_ahead_never(enrol, quiz, assign):
    ben = enrol("ben", WRONG)
    assign(Kind.CHAPTERS, "Homework", "times", opens=-10 * HOUR)
    goes = [quiz("times", WRONG, hours * HOUR) for hours in (20, 15, 8, 4)]
    ben.sync(*(record for go in goes for record in go), *quiz("squares", WRONG, HOUR))
    assert [each.sitting for each in outcomes_in(stored(ben).outcomes)] == [go[0]["sitting"] for go in goes[::2]]


def test_undated_imports_and_unknown_releases_are_kept_out_of_the_track_record(cinq, enrol, quiz, tmp_path):
    ben, cat = enrol("ben", WRONG), enrol("cat", WRONG)
    ben.sync(*quiz("times", WRONG, DAY))
    cat.sync(*quiz("times", WRONG, DAY, release="0" * 64))
    (tmp_path / "answers.csv").write_text("student,item,correct\nben,times-11,0\n")
    cinq("import-answers", tmp_path / "answers.csv", "--course", "sums")
    assert outcomes(ben) == outcomes(cat) == {}


def test_a_chosen_deep_model_warns_and_is_judged_only_on_what_it_said_beforehand(
    sums, tutor, enrol, assign, quiz, monkeypatch
):
    ben = enrol("ben", RIGHT)
    assign(Kind.CHAPTERS, "Homework", "times", "doubling")
    renew_forecasts.call()
    assert not warned(tutor)
    bank = live_release(sums).open().outline.bank
    gloomy = QuestionMean(bank, load_evidence("sums", live_release(sums).open().outline).answers)
    gloomy.logits = np.full(len(bank), np.log(0.4 / 0.6))  # a level of 20%, among four choices
    monkeypatch.setattr(deep_models, "choice", lambda _: Entrant(model="gloomy", digest="weights"))
    monkeypatch.setattr(deep_models, "chosen", lambda _: gloomy)
    renew_forecasts.call()
    assert warned(tutor)["ben"]["Expected level (%)"] == "20"
    assert "“gloomy”" in tutor.get(f"{tutor.list}student/", {"student": ben.user.pk}).text

    now = time.time()
    monkeypatch.setattr("time.time", lambda: now + 2 * HOUR)
    ben.sync(*quiz("doubling", RIGHT, 3 * HOUR), *quiz("times", RIGHT, HOUR))
    expected = {key: each.expected for key, each in outcomes(ben).items()}
    assert expected["chapter times"] == pytest.approx(0.2)
    assert expected["chapter doubling"] > 0.5


def test_a_deep_model_that_a_refit_chose_warns_by_the_rule_that_it_learned(
    cinq, sums, tutor, enrol, assign, tmp_path, train_next, monkeypatch
):
    """In the past answers a right one is always followed by a wrong one, which the phone's tracer cannot learn."""
    pytest.importorskip("torch", reason="the extra deep is not installed")
    cinq("import-answers", write_alternating(tmp_path / "a.csv", 140), "--course", "sums")
    cinq("refit", "sums")
    cinq("publish", "sums", "--models")
    enrol("too_new", WRONG[:2])
    just_right = enrol("just_right", ["wrong", "right"] * 3)
    just_wrong = enrol("just_wrong", ["right", "wrong"] * 3)
    assign(Kind.TEST, "Friday", "adding")
    assert stored(just_wrong).model == ""
    monkeypatch.setattr(ranking, "installed", lambda: ["forgetting"])
    ranking.ask(sums.candidates.get())
    train_next()
    assert (stored(just_right).lowest < 0.1, stored(just_wrong).lowest > 0.9) == (True, True)
    assert list(warned(tutor)) == ["just_right"]
    assert "“forgetting”" in tutor.get(f"{tutor.list}student/", {"student": just_right.user.pk}).text
    cinq("rollback", "sums")
    assert outlook_in(stored(just_right).outlook).model == ""


def results(*kinds):
    """A student for each result. A kind is how many, the level expected, the score so far, and the level reached."""
    return [[Outcome("", "", 0, *figures)] for count, *figures in kinds for _ in range(count)]


def test_the_track_record_counts_both_rules_and_knows_when_it_has_too_little():
    kinds = (15, 0.2, 0.3, 0.1), (10, 0.2, 0.8, 0.9), (5, 0.7, 0.8, 0.1), (10, 0.7, 0.4, 0.9), (20, 0.7, 0.9, 0.9)
    counted = tally(results(*kinds, (9, 0.2, 0.1, None)))
    assert (counted.results, counted.enough, counted.lead, counted.unwarned_failed) == (60, True, 0, 14)
    assert (counted.by_level.right, counted.by_level.found, counted.by_score.caught) == (60, 75, 15)
    assert not tally(results(*kinds[1:])).enough
    assert not tally([[each for (each,) in results(*kinds)]]).enough  # all of one student


def test_warnings_go_by_the_mean_score_where_that_has_clearly_done_better(tutor, enrol):
    counted = tally(results((20, 0.2, 0.9, 0.9), (20, 0.7, 0.3, 0.1)))
    assert (counted.warns(0.9, 0.25), counted.warns(0.1, 0.8), counted.in_use.right) == (True, False, 100)
    enrol("ben", WRONG)
    renew_forecasts.call()
    TrackRecord.objects.update(tally=to_json(counted))
    assert all(words in tutor.get("/").text for words in ("0%</span> right so far", "They go by the mean score"))
    counted = tally(results((20, 0.2, 0.9, 0.1), (20, 0.7, 0.3, 0.9)))
    assert (counted.warns(0.9, 0.25), counted.warns(0.1, 0.8)) == (False, True)


def test_the_page_tells_the_courses_track_record_with_a_flat_query_count(tutor, enrol, quiz):
    def queries():
        renew_forecasts.call()
        with CaptureQueriesContext(connection) as made:
            assert tutor.get("/").status_code == tutor.get(tutor.list).status_code == 200
        return len(made)

    enrol("first", WRONG)
    few = queries()
    for number, (before, after) in enumerate([(WRONG, WRONG)] * 10 + [(RIGHT, RIGHT)] * 10):
        enrol(f"s{number}", before).sync(*quiz("times", after, DAY), *quiz("doubling", after, HOUR))
    assert queries() == few
    assert "Of 20 past warnings, 100% came true; with no warning, 0% failed" in tutor.get("/").text


def test_two_students_with_the_same_answers_get_the_same_forecast_whoever_they_are(enrol):
    ben, other = enrol("ben", WRONG), enrol("zoe", WRONG)
    User.objects.filter(pk=other.user.pk).update(name="Zoë O’Neill-Ạ", origin="simulated", chosen_grade=12)
    assert stored(ben).lowest == pytest.approx(stored(other).lowest, abs=1e-4)


def test_no_student_page_sync_reply_or_release_carries_a_warning_but_the_export_does(cinq, sums, tutor, enrol, assign):
    ben, browser = enrol("ben", WRONG), Client()
    assign(Kind.TEST, "Friday", "times")
    browser.force_login(ben.user)

    def all_they_get():
        pages, waiting = {}, ["/", "/play/sums/", "/account/"]
        while waiting:
            if (path := waiting.pop()) not in pages:
                text = browser.get(path, follow=True).text
                pages[path] = re.sub(r"\b[A-Za-z0-9]{64}\b|\b[0-9a-f]{32}\b", "", text)  # one-use tokens
                waiting += re.findall(r'<a [^>]*href="(/play/[^"?#]*)', text)
        reply, release = ben.sync() | {"time": 0}, live_release(sums).open()
        return pages, reply, {digest: ben.part("sums", digest).getvalue() for digest in release.digests}

    before = all_they_get()
    renew_forecasts.call()
    cinq("publish", "sums")
    assert len(before[0]) > 5
    assert list(warned(tutor)) == ["ben"]
    assert all_they_get() == before
    for path in tutor.list, f"{tutor.list}student/?student={ben.user.pk}":
        assert browser.get(path).status_code == 403
    (forecast,) = cinq("export-student", "ben")["forecasts"]
    assert (forecast["prospects"][0]["title"], "Low in" in json.dumps(forecast["reasons"])) == ("Friday", True)


def test_a_forecast_goes_when_the_answers_behind_it_expire(cinq, enrol, monkeypatch):
    ben, now = enrol("ben", WRONG), time.time()
    assert stored(ben).lowest < 0.4
    monkeypatch.setattr("time.time", lambda: now + 4 * 365 * DAY)
    cinq("expire")
    assert not Forecast.objects.exists()
    assert stored(ben).lowest is None


def test_no_forecast_is_stored_for_a_student_who_was_erased_meanwhile(enrol, monkeypatch):
    ben = enrol("ben", WRONG)
    monkeypatch.setattr("server.insights.warning.forecasting.reasons_for", lambda *_: (erase(ben.user), ())[1])
    renew_forecasts.call()
    assert (User.objects.filter(username="ben").exists(), Forecast.objects.exists()) == (False, False)


def test_no_page_imports_torch_or_the_code_that_loads_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CINQ_HOME", str(tmp_path))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "server.settings")
    code = (
        "import django, sys; django.setup(); import server.web.urls, server.web.templatetags.tutor_alerts;"
        "assert not {'torch', 'server.insights.warning.renewal'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
