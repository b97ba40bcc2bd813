"""Renewing many students' reports: together, fairly, and only when something that they rest on has changed."""

import random
import threading
import time

import numpy as np
import pytest
from django.db import connection

from notions.learner.records import from_plain, new_id
from notions.learner.state import Learner
from server.accounts.models import User
from server.classes.enrolment import add_class, enrol
from server.infra.locks import try_lock
from server.insights import renewal
from server.insights.reports import class_cards
from server.insights.reports.cards import NOTION
from server.insights.reports.class_cards import load_cards
from server.insights.reports.models import ReportCard
from server.insights.reports.renewal import renew_cards
from server.insights.warning.models import Forecast
from server.insights.warning.renewal import renew_forecasts
from server.traces.histories import Histories
from server.traces.learners import live, replayed, replayed_together
from tests.server.test_regrading import rekey  # noqa: F401

CHAPTERS = "counting", "adding", "times", "doubling"


@pytest.fixture
def pupil(sums, phone_of, answer):
    """Call it for the phone of a new student who has done so many sittings of every sort."""

    def with_a_past(sittings, school_class=None):
        enrol(school_class or sums.classes.first(), user := User.objects.create(username=new_id(), role="student"))
        rng, at, records = random.Random(sittings), time.time() - 90 * 86_400, []
        for _ in range(sittings):
            at, chapter = at + rng.choice([200, 90_000]), rng.choice(CHAPTERS)
            own = {"sitting": new_id(), "purpose": rng.choice(["chapter", "chapter", "review", "placement"])}
            for n in range(5):
                pick = rng.choice(["right", "right", "wrong", "skip"])
                records.append(answer(f"{chapter}-{rng.randrange(8)}", pick, time=at + n, position=n, **own))
            right = sum(each["correct"] for each in records[-5:])
            others = [
                {"kind": "sitting_end", "chapter": chapter, "right": right, "asked": 5} | own,
                {"kind": "suggested", "sitting": own["sitting"], "chapters": rng.sample(CHAPTERS, 2)},
                {"kind": "lesson_read", "chapter": chapter, "lesson": rng.randrange(2)},
                {"kind": "goal", "chapters": rng.sample(CHAPTERS, rng.randrange(2))},
            ]
            records += [
                {"id": new_id(), "course": "sums", "time": at + 9} | each for each in others[: rng.randrange(5)]
            ]
        rng.shuffle(records)
        (phone := phone_of(user.username)).sync(*records)
        return phone

    return with_a_past


def cards(sums, part=None):
    return load_cards(User.objects.filter(records__number=1).order_by("pk"), live(sums), time.time(), part)


def test_students_replayed_together_are_as_their_phones_know_them(sums, pupil, rekey):  # noqa: F811
    phones = [pupil(sittings) for sittings in (0, 1, 40, 7, 25)]
    rekey("wrong")
    release, places = live(sums), np.arange(60)
    histories = [Histories(release).of(each.user.pk) for each in phones]
    assert any(each.regrades for each in histories)
    for phone, learner in zip(phones, replayed_together(histories, [7] * 5, release), strict=True):
        own = Learner.new(release, 7).after(from_plain(phone.sync()["records"]))
        for name in "tries", "past", "memories", "latest":
            assert getattr(learner, name) == getattr(own, name)
        assert np.allclose(list(learner.days.values()), list(own.days.values()))
        for name, topic in own.topics.notions.items():
            assert learner.topics.notions[name].belief == pytest.approx(topic.belief)
        assert learner.chances(places, time.time()) == pytest.approx(own.chances(places, time.time()))


def test_an_answer_that_the_server_could_not_grade_moves_no_mastery(sums, phone, answer):
    known = answer()["version"].partition(".")[0][:8]
    phone.sync(*(answer(pick="wrong", correct=True, version=f"{known}.00000000", position=n) for n in range(5)))
    (together,) = replayed_together([Histories(live(sums)).of(phone.user.pk)], [7], live(sums))
    assert together.tries == replayed(phone.user.pk, live(sums), 7).learner.tries == {}


def test_a_full_stop_in_a_title_renews_nothing_and_a_new_tag_keeps_the_earlier_figures(cinq, sums, folder, edit, pupil):
    def republish(*change):
        edit(*change)
        cinq("import", folder, "--course", "sums")
        cinq("publish", "sums")

    def levels():
        ids = [each.id for each in live(sums).outline.notions]
        return {ids[place]: level for place, level, _ in np.frombuffer(cards(sums, "notions").students[0].data, NOTION)}

    pupil(12)
    renew_forecasts.call()
    before, made = levels(), Forecast.objects.get().made
    republish("chapters.csv", "Adding", "Adding.")
    renew_forecasts.call()
    assert (cards(sums).behind, Forecast.objects.get().made) == ([], made)
    (folder / "notions.csv").write_text("notion,title\npowers,Powers\nproducts,Products\nsums,Sums\nnumber,Number\n")
    republish("chapters.csv", "Adding.", "Adding")
    assert (len(cards(sums).behind), cards(sums).left_out, levels()) == (1, [], before)


def test_a_class_in_view_comes_first_and_then_the_shortest_logs(sums, pupil, monkeypatch):
    monkeypatch.setattr(renewal, "SECONDS", -1)
    monkeypatch.setattr(renewal, "_MOST_AT_ONCE", 1)
    watched = add_class("8B", 8, [sums])
    long, short, in_view = pupil(9), pupil(2), pupil(12, watched)
    renewal.note_viewed([watched.pk])
    while renew_cards.call():
        pass
    order = ReportCard.objects.order_by("made").values_list("student", flat=True)
    assert list(order) == [each.user.pk for each in (in_view, short, long)]


def test_a_huge_log_that_keeps_changing_is_left_for_a_while(sums, pupil, answer, monkeypatch):
    monkeypatch.setattr(class_cards, "_LONG_LOG", 50)
    monkeypatch.setattr(class_cards, "_REST", 1.0)
    huge, usual = pupil(20), pupil(3)
    renew_cards.call()
    for each in huge, usual:
        each.sync(answer(time=1.6e9))
    assert [each.pk for each in cards(sums).behind] == [usual.user.pk]


def test_a_worker_passes_over_the_students_that_another_is_renewing(sums, pupil, monkeypatch):
    monkeypatch.setattr(renewal, "_SHARE", 1)
    taken, free = pupil(1), pupil(2)
    holding, done = threading.Event(), threading.Event()

    def another_worker():
        with try_lock(f"renewal {sums.pk} {taken.user.pk}"):
            holding.set()
            done.wait(30)
        connection.close()

    (thread := threading.Thread(target=another_worker)).start()
    holding.wait(30)
    renew_cards.call()
    done.set()
    thread.join()
    assert ReportCard.objects.get().student == free.user
