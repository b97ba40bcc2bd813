"""Learned plans, from an admin's request to a phone's store."""

import json
import sys
import time
from functools import cache

import numpy as np
import pytest
from django.db import connection

from irt import deep
from mobile_app.device.client import Client
from mobile_app.device.study import DeviceStudy
from mobile_app.device.timekeeping import uptime
from mobile_app.screens.commands import SetGoal
from mobile_app.screens.studying.performing import perform
from notions.advice.planning.plan import FRESH_FOR, chapter_goal, no_goal
from notions.learner.records import new_id, to_plain
from server.infra.jobs import queue, training
from server.insights.planning import delivery, policies
from server.insights.planning.evaluation import PlannerComparison, PlannerResult
from server.insights.planning.goals import advice_for
from server.insights.planning.models import PlanOrder, Policy
from server.insights.planning.renewal import renew_plans
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.retention import expire_all
from server.releases.models import live_release
from tests.blocking import sync
from tests.mobile_app.holding import student
from tests.mobile_app.playing import chapters_of, plan_in, take_quiz
from tests.replaying import learner_of

PAGE = "/school/models/sums/plans/"
LATEST_FIRST = ["times", "doubling", "squares"]


@pytest.fixture
def sums(sums, cinq, folder):
    """The last chapter needs the two before it, in either order."""
    table = folder / "chapters.csv"
    forked = table.read_text().replace("sums;products", "doubles").replace("8,products", "8,doubles;products")
    table.write_text(forked)
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    sums.refresh_from_db()
    return sums


@pytest.fixture
def work(monkeypatch, train_next):
    """Call it to train what waits, briefly."""
    pytest.importorskip("torch", reason="the extra deep is not installed")
    from irt.deep.paths import policy as path_policy
    from server.insights.planning import simulation

    monkeypatch.setattr(path_policy, "STEPS", 1)
    monkeypatch.setattr(simulation, "LEARNERS", 2)
    return train_next


@cache
def small_weights():
    from irt.deep.paths.policy import train
    from irt.fitting.answers import Answers

    return train({"a": [], "b": ["a"]}, Answers(*np.zeros((5, 0), int)), 0, lambda _: None, 0)


@pytest.fixture
def quick_work(work, monkeypatch):
    """With weights that are made once, no simulation, and a taste for the latest open chapter."""
    from irt.deep.paths import policy as path_policy
    from server.insights.planning import simulation

    weights, best = small_weights(), path_policy.best_order
    monkeypatch.setattr(path_policy, "train", lambda *_: weights)
    monkeypatch.setattr(path_policy, "best_order", lambda graph, terms: best(graph, {c: (c, 0) for c in terms}))
    monkeypatch.setattr(
        simulation,
        "compare_planners",
        lambda *_: PlannerComparison(40, PlannerResult(20, 1), PlannerResult(19, 1), 2, PlannerResult(21, 1)),
    )
    return work


def switch_on(admin):
    return admin.post(PAGE, {"action": "on", "shown": Policy.objects.get().digest})


@pytest.fixture
def switched_on(admin, quick_work):
    admin.post(PAGE, {"action": "train"})
    quick_work()
    assert switch_on(admin).status_code == 302


def goal(chapter="squares"):
    return to_plain(chapter_goal(new_id(), "sums", time.time(), chapter))


def sent(phone):
    return [each["chapters"] for each in phone.sync()["plans"]]


@pytest.fixture
def planned(switched_on, phone):
    phone.sync(goal())
    renew_plans.call()
    assert sent(phone) == [LATEST_FIRST]


@pytest.fixture
def study(phone, tmp_path, monkeypatch):
    """A real store and sync client, whose requests go to the test's database."""

    async def post(_, path, body):
        return phone.client.post(f"/api/{path}", body, content_type="application/json").json()

    async def part(_, course, digest, start, write):
        write(phone.part(course, digest).getvalue()[start:])

    monkeypatch.setattr(Client, "post", post)
    monkeypatch.setattr(Client, "part", part)
    profile = student(tmp_path / "phone", "http://127.0.0.1")
    profile.want("sums")
    sync(profile)
    return DeviceStudy(profile, "sums")


def test_a_phone_follows_the_learned_order_and_plans_by_itself_once_that_is_stale(switched_on, study, admin):
    perform(study, SetGoal("chapter:squares"), {})
    sync(study.profile)
    own = plan_in(study)
    assert not own.learned
    renew_plans.call()
    sync(study.profile)
    assert (plan_in(study).learned, chapters_of(plan_in(study))) == (True, LATEST_FIRST)
    assert "1 student has one" in admin.get(PAGE).text

    with pytest.MonkeyPatch.context() as later:
        later.setattr("mobile_app.device.timekeeping.uptime", lambda: uptime() + FRESH_FOR + 60)
        next_week = plan_in(study)
    assert (next_week.learned, chapters_of(next_week)) == (False, chapters_of(own))

    take_quiz(study, "times", verdicts=[True] * 5)
    assert chapters_of(plan_in(study)) == LATEST_FIRST[1:]
    perform(study, SetGoal("chapter:doubling"), {})
    assert not plan_in(study).learned
    sync(study.profile)
    renew_plans.call()
    sync(study.profile)
    assert (plan_in(study).learned, study.learned_plan.chapters) == (True, ("doubling",))

    admin.post(PAGE, {"action": "off"})
    sync(study.profile)
    assert (study.learned_plan, plan_in(study).learned, PlanOrder.objects.count()) == (None, False, 0)


def test_training_is_scored_on_held_out_students_and_switches_nothing_on(cinq, admin, phone, work, tmp_path):
    orders = [["counting", "adding", "times"], ["counting", "adding", "times", "squares"]]
    rows = (f"s{who},{chapter}-0,1\n" for who in range(120) for chapter in orders[who % 2])
    (tmp_path / "a.csv").write_text("student,item,correct\n" + "".join(rows))
    cinq("import-answers", tmp_path / "a.csv", "--course", "sums")
    assert 'value="on"' not in admin.get(PAGE).text
    admin.post(PAGE, {"action": "train"})
    assert "Waiting for its turn" in admin.get(f"{PAGE}progress/").text
    assert admin.post(PAGE, {"action": "on", "shown": ""}).status_code == 409
    assert (work(), work()) == (True, False)

    found = Policy.objects.get().evaluation
    assert (found["students"] + found["held_out_students"], found["held_out_students"] > 10) == (120, True)
    assert found["guesses"][2] == {"method": "What most often follows (Markov)", "hits": 1, "ndcg": 1, "f1": 1}
    assert found["guesses"][1]["ndcg"] < 1
    assert all(1 <= found["race"][each]["quizzes"] < 120 for each in ("graph", "learned"))
    assert admin.get(f"{PAGE}progress/")["HX-Redirect"] == PAGE
    page = admin.get(PAGE).text
    assert all(words in page for words in ("(simulated)", "Markov", 'value="on"', "Learned plans are off"))
    assert "Graph planner" in admin.get(f"{PAGE}?csv=simulated").getvalue().decode()
    phone.sync(goal())
    assert (renew_plans.call(), sent(phone)) == (False, [])


def test_the_simulation_gives_both_planners_the_same_learners_and_luck(sums, work):
    from server.insights.planning.simulation import compare_planners

    found = compare_planners(live_release(sums).open(), lambda *_: None, 0, lambda _: None)
    assert (found.graph, found.luck, found.verdict) == (found.learned, 0, "no better")


def test_the_page_advises_against_a_gain_that_may_be_luck(admin, quick_work):
    admin.post(PAGE, {"action": "train"})
    quick_work()
    policy = Policy.objects.get()
    for quizzes, verdict in (17, "better"), (19, "no better"), (23, "worse"):
        policy.evaluation["race"]["learned"]["quizzes"] = quizzes
        policy.save()
        page = admin.get(PAGE).text
        assert f"plans are {verdict} than" in page
        assert ("Switch on anyway" in page, "Too few students" in page) == (verdict != "better", True)
    assert admin.post(PAGE, {"action": "on", "shown": "another\0"}).status_code == 409
    assert admin.post(PAGE, {"action": "other"}).status_code == 400


def test_only_students_whose_log_changed_or_whose_plan_is_old_are_planned_again(cinq, planned, phone, phone_of, answer):
    cinq("add-user", "ben", "--class", "7A")
    (ben := phone_of("ben")).sync(answer(), goal("adding"))
    first = phone.sync()["plans"]
    renew_plans.call()
    assert (phone.sync()["plans"], sent(ben)) == (first, [["adding"]])
    phone.sync(answer())
    renew_plans.call()
    assert delivery.learned_plan(phone.user.pk, "sums").answers == 1
    PlanOrder.objects.update(made=time.time() - FRESH_FOR * 0.6)
    renew_plans.call()
    assert PlanOrder.objects.filter(made__gt=first[0]["made"]).count() == 2
    phone.sync(to_plain(no_goal(new_id(), "sums", time.time())))
    renew_plans.call()
    assert (sent(phone), len(sent(ben))) == ([], 1)


def test_each_student_is_planned_from_their_own_history(cinq, switched_on, phone, phone_of, answer, monkeypatch):
    from irt.deep.paths.policy import PathPolicy

    def plans(_, students, histories):
        return [("times",) * int(np.sum(histories.learner == place)) for place in range(len(students))]

    monkeypatch.setattr(PathPolicy, "plans", plans)
    cinq("add-user", "ben", "--class", "7A")
    phone.sync(goal())
    (ben := phone_of("ben")).sync(answer(), goal())
    renew_plans.call()
    assert (sent(phone), sent(ben)) == ([[]], [["times"]])


def test_a_round_that_runs_out_of_time_is_carried_on(cinq, switched_on, phone, phone_of, monkeypatch):
    cinq("add-user", "ben", "--class", "7A")
    for each in phone, phone_of("ben"):
        each.sync(goal())
    monkeypatch.setattr("server.insights.renewal.SECONDS", -1)
    assert [(renew_plans.call(), PlanOrder.objects.count()) for _ in range(2)] == [(True, 1), (False, 2)]


def test_a_new_release_withdraws_plans_until_they_are_made_for_it(cinq, planned, admin, sums, phone, folder, edit):
    edit("chapters.csv", "8,doubles;products", "8,products")
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    assert sent(phone) == []
    renew_plans.call()
    (plan,) = phone.sync()["plans"]
    assert (plan["release"], "doubling" in plan["chapters"]) == (live_release(sums).digest, False)
    assert "have changed since this was measured" in admin.get(PAGE).text


def test_a_browser_follows_the_same_order(planned, phone, sums):
    _advice, shown = advice_for(phone.user.pk, learner_of(phone.user, sums), time.time())
    assert (shown.learned, chapters_of(shown)) == (True, LATEST_FIRST)


def test_training_again_switches_off(planned, admin, phone, quick_work):
    admin.post(PAGE, {"action": "train"})
    quick_work()
    assert (renew_plans.call(), sent(phone), Policy.objects.get().on) == (False, [], False)


def test_an_erasure_deletes_the_weights_and_withdraws_plans_until_they_are_learnt_again(
    cinq, planned, phone, phone_of, answer, quick_work
):
    cinq("add-user", "ben", "--class", "7A")
    (ben := phone_of("ben")).sync(answer(), goal())
    renew_plans.call()
    erase(ben.user)
    assert (Policy.objects.get().weights, renew_plans.call(), sent(phone), PlanOrder.objects.count()) == (
        None,
        False,
        [],
        1,
    )
    quick_work()
    renew_plans.call()
    assert (Policy.objects.get().evaluation["students"], sent(phone)) == (0, [LATEST_FIRST])


def test_weights_that_were_being_learnt_during_an_erasure_are_not_stored(admin, phone, answer, quick_work, monkeypatch):
    phone.sync(answer())
    monkeypatch.setattr("irt.deep.paths.policy.train", lambda *_: erase(phone.user) or small_weights())
    admin.post(PAGE, {"action": "train"})
    quick_work()
    assert list(Policy.objects.values_list("state", "weights")) == [("waiting", None)]


def test_a_plan_is_exported_and_expires_with_its_records(cinq, planned):
    assert cinq("export-student", "ada")["learned_plans"][0]["plan"]["chapters"] == LATEST_FIRST
    expire_all(time.time() + 60)
    renew_plans.call()
    assert "squares" not in json.dumps(list(PlanOrder.objects.values()))


def test_weights_that_cannot_be_loaded_give_way_to_the_graph_planner(planned, admin, phone):
    Policy.objects.update(weights=b"damaged")
    phone.sync(goal("times"))
    assert (renew_plans.call(), sent(phone)) == (False, [])
    assert "could not be loaded" in admin.get(PAGE).text


def test_a_course_with_no_links_is_told_that_there_is_no_order_to_learn(cinq, admin, folder, work):
    rows = (f"{chapter},{chapter},7,,{chapter}\n" for chapter in ("counting", "adding", *LATEST_FIRST))
    (folder / "chapters.csv").write_text("chapter,title,grade,prerequisites,expected\n" + "".join(rows))
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    admin.post(PAGE, {"action": "train"})
    work()
    assert "no order to learn" in admin.get(PAGE).text


def test_a_training_whose_process_dies_says_so(admin, sums, monkeypatch):
    monkeypatch.setattr(deep, "INSTALLED", True)
    policies.ask(sums)
    Policy.objects.get().job.task.claim("a worker that was killed")
    assert "Training</strong>" in admin.get(f"{PAGE}progress/").text
    monkeypatch.setattr(training, "module_command", lambda *_: [sys.executable, "-c", "import os; os._exit(9)"])
    assert queue.run_next("training")
    page = admin.get(PAGE).text
    assert ("ended with code 9" in page, 'value="on"' in page, 'value="train"' in page) == (True, False, True)


def test_without_the_extra_the_page_says_how_to_install_it(admin, monkeypatch):
    monkeypatch.setattr(deep, "INSTALLED", False)
    page = admin.get(PAGE).text
    assert ("make install-deep" in page, 'value="train"' in page) == (True, False)
    assert (admin.post(PAGE, {"action": "train"}).status_code, Policy.objects.count()) == (400, 0)


def test_a_sync_reads_plans_in_one_query_that_scans_no_table(phone):
    if connection.vendor == "sqlite":
        queries = []
        connection.connection.set_trace_callback(queries.append)
        phone.sync()
        connection.connection.set_trace_callback(None)
        (query,) = [each for each in queries if "planning_" in each]
        steps = connection.connection.execute(f"EXPLAIN QUERY PLAN {query}").fetchall()
        assert {step[-1].split()[0] for step in steps} == {"SEARCH"}
    assert sent(phone) == []
