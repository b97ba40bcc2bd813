"""The server's replay of a student, and what it stores of them."""

import random
import time

import numpy as np
import pytest

from notions.learner.records import from_plain, new_id
from notions.learner.state import Learner
from server.accounts.models import User
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.insights.reports.models import ReportCard
from server.insights.reports.renewal import renew_cards
from server.lifecycle.privacy.erasure import erase
from server.lifecycle.privacy.export import export
from server.lifecycle.privacy.retention import expire_all
from server.releases.publishing import publish
from server.traces import log
from server.traces.learners import live, may_keep, replayed
from server.traces.models import Snapshot
from server.traces.regrade_orders import order_regrade
from server.traces.regrading import regrade_course
from tests.replaying import learner_of
from tests.server.test_regrading import keyed


@pytest.fixture
def work(phone, answer):
    """Call it to sync a quiz of five at each of some hours. The five share a moment with no other record."""
    rng = random.Random(0)

    def send(hours):
        records = []
        for hour in hours:
            shared = {"time": 1.7e9 + 3600 * hour, "sitting": f"s{hour}"}
            picks = enumerate(rng.choices(["right", "wrong"], k=5))
            records += [answer(f"adding-{n}", pick, position=n, **shared) for n, pick in picks]
            end = {"kind": "sitting_end", "id": new_id(), "course": "sums", "chapter": "adding", "asked": 5}
            records.append(
                end | shared | {"time": shared["time"] + 1, "right": sum(r["correct"] for r in records[-5:])}
            )
        phone.sync(*records)

    return send


def assert_is_a_new_phones(learner, phone, sums, grade=7):
    whole = Learner.new(live(sums), grade).after(from_plain(phone.sync()["records"]))
    assert (learner.tries, learner.days, learner.past) == (whole.tries, whole.days, whole.past)
    np.testing.assert_array_equal(learner.chances(np.arange(60), 1.8e9), whole.chances(np.arange(60), 1.8e9))


@pytest.mark.parametrize("hours", [[40], range(40, 60), [3]], ids=["later", "many later", "from an offline tablet"])
def test_a_snapshot_and_what_came_since_give_the_whole_replay(sums, phone, work, hours):
    work(range(0, 24, 2))
    learner_of(phone.user, sums)
    assert Snapshot.objects.get().number == 72
    work(hours)
    assert_is_a_new_phones(learner_of(phone.user, sums), phone, sums)


def test_a_snapshot_spares_the_replay_and_a_damaged_one_is_passed_over(sums, phone, work):
    work(range(12))
    assert [replayed(phone.user.pk, live(sums), 7).unsaved for _ in range(2)] == [72, 0]
    Snapshot.objects.update(learner=b"damaged")
    assert_is_a_new_phones(learner_of(phone.user, sums), phone, sums)


def test_a_replay_in_steps_ends_the_same_through_a_regrade_and_syncs_on_the_way(sums, phone, work):
    work(range(0, 16, 2))
    old = draft_question(sums, "adding-0")
    with editing(sums):
        put_questions(sums, [new := keyed(old, "wrong")])
    order_regrade(sums, old.id, old.item, new.item, "Expert")
    publish(sums, content=True)
    regrade_course(sums)
    steps = 0
    while (replay := replayed(phone.user.pk, live(sums), 7, most=3)).reached is not None:
        steps += 1
        if steps in (3, 5):
            work([steps - 2.5])
    assert steps > 8
    assert_is_a_new_phones(replay.learner, phone, sums)


def test_a_new_grade_is_replayed_afresh(cinq, sums, phone, work):
    work(range(12))
    learner_of(phone.user, sums)
    sums.classes.update(grade=8)
    assert_is_a_new_phones(learner_of(phone.user, sums), phone, sums, grade=8)


@pytest.mark.parametrize("remove", [erase, lambda _: expire_all(time.time() + 1)], ids=["erasure", "expiry"])
def test_what_is_stored_is_exported_and_goes_with_the_records_even_if_it_was_being_worked_out(phone, work, remove):
    work(range(12))
    renew_cards.call()
    student, number = phone.user.pk, log.last_number(phone.user.pk)
    assert [(each["notion"], each["questions"]) for each in export(phone.user)["mastery"]] == [("sums", 5)]
    assert (Snapshot.objects.count(), ReportCard.objects.count()) == (1, 1)
    remove(User.objects.get(pk=student))
    assert (Snapshot.objects.count(), ReportCard.objects.count()) == (0, 0)
    with may_keep(student, number) as allowed:
        assert not allowed
