"""What an answer from another tool counts towards, and what it must not."""

import time

import numpy as np
import pytest
from django.test import Client

from notions.learner import snapshot
from notions.learner.assignment import Kind
from notions.learner.mastery import chapter_mastery, mastery
from notions.learner.records import from_plain, new_id
from notions.learner.state import Learner
from server.accounts.models import User
from server.fitting.evidence import load_evidence
from server.insights.reports import timeline
from server.insights.reports.models import ReportCard
from server.insights.reports.renewal import renew_cards
from server.insights.warning.renewal import renew_forecasts
from server.integrations.incoming import counting, sources
from server.integrations.incoming.counting import count_all
from server.integrations.incoming.mapping import Target
from server.integrations.incoming.models import Source
from server.integrations.lms.services.grade_changes import marks_of_chapters
from server.integrations.xapi.reading import statements
from server.integrations.xapi.statements import Scope
from server.traces.histories import Histories
from server.traces.learners import live, replayed, replayed_together
from server.traces.regrading import graded_records_of
from tests.other_tools import ADDING, h5p, map_everything, moodle_attempt, voiding
from tests.server.student_pages import plain
from tests.server.test_warning import assign, quiz, tutor, warned  # noqa: F401

DAY = 86_400


@pytest.fixture
def learner(sums):
    return lambda name="ada": replayed(User.objects.get(username=name).pk, live(sums), 7).learner


def known(learner, notion="sums"):
    return mastery(learner, [notion], time.time())[notion]


def mapped(*where, **named):
    map_everything(*where, **named)
    count_all()


def test_nothing_counts_before_it_is_mapped_and_later_answers_count_by_themselves(tool, learner):
    tool.send(*(h5p(n, right=False, ago=9 * DAY) for n in range(5)))
    assert not User.objects.get(username="ada").records.exists()
    mapped()
    assert (known(learner()).questions, known(learner()).level < 0.3) == (5, True)
    tool.send(*(h5p(n, ago=days * DAY) for n in range(5) for days in (2, 1)), h5p(9), h5p(who="ben"))
    assert (known(learner()).questions, known(learner()).is_mastered, learner().outside.answers) == (5, True, 15)
    assert chapter_mastery(learner(), ["adding"], time.time())["adding"].is_mastered


def test_trying_one_question_again_and_again_masters_nothing(tool, learner):
    tool.send(*(h5p(ago=100 - n) for n in range(12)))
    mapped()
    assert (known(learner()).questions, known(learner()).is_mastered, learner().outside.answers) == (1, False, 1)


def test_a_voided_answer_leaves_whichever_came_first_and_only_its_source_can_void_it(tool, tool_named, phone, learner):
    early, late, stands = (h5p(n) for n in range(3))
    tool.send(taking_back := voiding(early), late, stands)
    tool.send(early, voiding(taking_back))
    tool_named("Moodle").send(voiding(stands))
    mapped()
    before = phone.sync()
    assert len(before["records"]) == 2
    renew_cards.call()
    tool.send(voiding(late))
    ((gone,),) = (each["ids"] for each in phone.sync(cursor=before["cursor"])["records"])
    assert [each["title"] for each in before["records"] if each["id"] == gone] == ["What is 1 < 9?"]
    assert (known(learner()).questions, ReportCard.objects.exists()) == (1, False)


def test_answers_follow_a_changed_mapping_there_and_back_and_leave_with_their_tool(cinq, tool, learner):
    def counts():
        return [known(learner(name), notion).questions for name in ("ada", "ben") for notion in ("sums", "products")]

    cinq("add-user", "ben", "--class", "7A")
    tool.send(h5p(0), h5p(1))
    steps = [
        ("ada", ADDING, [2, 0, 0, 0]),
        ("ada", Target("sums", notion="products"), [0, 2, 0, 0]),
        ("ben", ADDING, [0, 0, 2, 0]),
        ("ada", Target("sums", chapter="since-removed"), [0, 0, 0, 0]),
        ("ada", Target(), [0, 0, 0, 0]),
        ("ada", ADDING, [2, 0, 0, 0]),
    ]
    for name, target, expected in steps:
        mapped(name, target)
        assert counts() == expected
    cursor = User.objects.get(username="ada").records.count()
    mapped()
    assert User.objects.get(username="ada").records.count() == cursor
    sources.remove(Source.objects.get())
    count_all()
    assert counts() == [0, 0, 0, 0]


def test_a_tool_cannot_fill_a_students_log(tool, learner, monkeypatch):
    monkeypatch.setattr(counting, "MOST_EACH", 3)
    tool.send(*(h5p(n) for n in range(5)))
    mapped()
    assert known(learner()).questions == 3


def test_every_replay_agrees_with_the_phones(sums, tool, phone, quiz):  # noqa: F811
    phone.sync(*quiz("adding", ["wrong", "right"] * 3, 3 * DAY), *quiz("doubling", ["right", "skip"] * 3, 5000))
    tool.send(*(h5p(n % 4, n % 3 > 0, ago=n * n * 2000) for n in range(15)), *moodle_attempt(True, False, True))
    mapped(target=Target("sums", chapter="doubling"))
    release, student = live(sums), phone.user.pk
    own = Learner.new(release, 7).after(from_plain(phone.sync()["records"]))
    (together,) = replayed_together([Histories(release).of(student)], [7], release)
    while (in_steps := replayed(student, release, 7, most=4)).reached is not None:
        pass
    one_by_one = timeline.learner_in(timeline.advance(student, release, 7, 60), release, 7)
    for other in together, in_steps.learner, one_by_one, snapshot.thaw(snapshot.freeze(own), release, 7):
        assert (other.outside, len(own.outside.tries)) == (own.outside, 7)
        for name, topic in own.topics.notions.items():
            assert other.topics.notions[name].belief == pytest.approx(topic.belief)


def test_they_pass_for_no_question_of_the_course_and_are_not_sent_out(sums, tool, phone, quiz, learner):  # noqa: F811
    def untouched():
        release, own, at = live(sums), learner(), 2e9
        marks = marks_of_chapters(graded_records_of(phone.user.pk, "sums"), Learner.new(release, 7), ["adding"])
        renew_cards.call()
        return (
            (own.tries, own.days, own.past, dict(own.memories), own.chances(np.arange(60), at).tolist()),
            (
                marks["adding"],
                bytes(ReportCard.objects.get().firsts),
                len(load_evidence("sums", release.outline).answers),
            ),
            list(statements(Scope(typed=True, imported=True, simulated=True))),
        )

    phone.sync(*quiz("adding", ["wrong", "right"] * 3, 60))
    before, level = untouched(), known(learner()).level
    tool.send(*(h5p(n) for n in range(12)))
    mapped()
    assert (untouched(), known(learner()).level > level) == (before, True)


def test_a_device_cannot_forge_one(tool, phone, learner):
    tool.send(h5p(right=False))
    mapped()
    (real,) = phone.sync()["records"]
    forged = real | {"id": new_id(), "correct": True, "activity": "another"}
    reply = phone.sync(forged, real | {"correct": True}, resent=[forged])
    assert ({each["status"] for each in reply["verdicts"]}, reply["records"]) == ({"refused"}, [real])


@pytest.mark.parametrize("kind", [Kind.CHAPTERS, Kind.TEST])
@pytest.mark.parametrize("own_quizzes", [0, 2])
def test_failing_in_another_tool_raises_a_warning_that_names_it(tool, phone, tutor, assign, quiz, kind, own_quizzes):  # noqa: F811
    for n in range(own_quizzes):
        phone.sync(*quiz("counting", ["right"] * 6, 20 * DAY, range(6 * n, 12)))
    assign(kind, "Next", "adding", **{"length": 5} if kind is Kind.TEST else {})
    tool.send(*(h5p(n, right=False) for n in range(10)))
    renew_forecasts.call()
    assert warned(tutor) == {}
    mapped()
    renew_forecasts.call()
    assert list(warned(tutor)) == ["ada"]
    page = plain(tutor.get(f"{tutor.list}student/", {"student": phone.user.pk}).text)
    assert ("0 right of 10" in page, "Answers in H5P" in page, "No answer has arrived" in page) == (True, True, False)


def test_the_tutor_and_the_student_are_told_the_source(tool, phone, tutor):  # noqa: F811
    tool.send(h5p(0), h5p(1, right=False))
    mapped()
    renew_cards.call()
    page = plain(tutor.get(tutor.list.replace("warnings", "student"), {"student": phone.user.pk}).text)
    assert ("with answers from H5P" in page, "What is 1 < 9? H5P" in page) == (True, True)
    home = tutor.list.removesuffix("warnings/")
    assert "ada + H5P" in plain(tutor.get(home).text)
    assert ",With answers from H5P," in tutor.get(home, {"csv": 1}).text
    assert tutor.get(f"{home}student/", {"student": phone.user.pk, "csv": "notions"}).text.strip().endswith(",H5P")
    (student := Client()).force_login(phone.user)
    screens = {
        "past/": "H5P Adding",
        "chapter/?chapter=adding": "With your answers in H5P",
        "practice/?notion=sums": "With your answers in H5P",
        "progress/": "Learning: 1",
        "": "Arithmetic",
    }
    for screen, words in screens.items():
        assert words in plain(student.get(f"/play/sums/{screen}", follow=True).text)
