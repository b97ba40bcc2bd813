"""Question statistics and their pages, on simulated answers."""

from dataclasses import replace

import pytest

from notions.course.question import Choice
from notions.learner.records import new_id
from server.accounts.models import User
from server.courses.drafts import load_draft
from server.courses.editing import editing, put_questions, retire_questions
from server.infra.jobs import queue
from server.insights.quality.analysis import analyse
from server.insights.quality.attention import needs_attention
from server.insights.quality.models import Concern
from tests import builders
from tests.answering import move_key, picked_answers, store

QUALITY = "/studio/sums/quality/"
PAGE = f"{QUALITY}question/?question="


def adding(course):
    return [question for question in load_draft(course).questions if question.chapter == "adding"]


@pytest.fixture
def expert(cinq, sums, client):
    cinq("add-user", "eve", "--role", "expert", "--course", "sums")
    client.force_login(User.objects.get(username="eve"))
    return client


def test_a_wrong_key_tops_the_list_above_a_reported_question_and_a_regrade_mends_it(
    cinq, sums, folder, expert, phone, answer
):
    move_key(folder, "worse", "adding-4")
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    old = adding(sums)[4]
    answers = picked_answers(adding(sums), 200)
    store(answers)
    phone.sync(answer("adding-1") | {"kind": "problem_report", "problem": "unclear", "note": "<b>What?</b>"})

    assert cinq("quality", "sums")["needs_attention"] == [
        {"question": "adding-4", "concern": "wrong_key"},
        {"question": "adding-1", "concern": "reported"},
    ]
    assert sums.statistics.get(question="adding-4").detailed.rival == (Choice("right").id,)
    assert "Stronger students answer" in expert.get(QUALITY).text
    reported = expert.get(f"{PAGE}adding-1").text
    assert "&lt;b&gt;What?" in reported
    assert "ada" not in reported.split()

    move_key(folder, "right", "adding-4")
    cinq("import", folder, "--course", "sums")
    assert [each.question for each in needs_attention(sums)] == ["adding-1"]
    assert "not regraded" in expert.get(QUALITY).text
    assert "Regrade when published" in expert.get(f"{PAGE}adding-4").text
    expert.post(f"{PAGE}adding-4", {"old": old.item, "new": adding(sums)[4].item})
    cinq("publish", "sums")
    assert queue.run_next()

    mended = sums.statistics.get(question="adding-4")
    picks = [own[4].response[0] for own in answers]
    assert (mended.concern, mended.share_right) == (None, picks.count(Choice("right").id) / 200)
    changed = picks.count(Choice("right").id) + picks.count(Choice("worse").id)
    assert f"200 answers regraded, of which {changed} changed" in expert.get(f"{PAGE}adding-4").text


def test_sound_questions_raise_nothing_and_their_ranges_hold_the_truth(sums):
    store(picked_answers(adding(sums), 300))
    analyse(sums)
    rows = [sums.statistics.get(question=f"adding-{n}") for n in range(12)]
    assert needs_attention(sums) == []
    assert {row.group for row in rows} == {None}
    assert sum(row.detailed.b.low < -1 + 2 * n / 11 < row.detailed.b.high for n, row in enumerate(rows)) >= 10
    assert sum(row.detailed.a.low < 1.7 < row.detailed.a.high for row in rows) >= 10
    for row in rows:
        weak, _, strong = dict(row.detailed.picks)[Choice("right").id]
        assert weak < strong
        assert sum(point.students for point in row.detailed.points) == 300


def test_the_map_groups_questions_by_a_skill_that_nobody_tagged(sums, expert):
    store(picked_answers(adding(sums), 500, skills=2))
    analyse(sums)
    groups = [sums.statistics.get(question=f"adding-{n}").group for n in range(12)]
    assert sorted([set(groups[::2]), set(groups[1::2])], key=min) == [{1}, {2}]
    assert len(expert.get(f"{QUALITY}map/?group=2").context["rows"]) == 6


@pytest.mark.parametrize(("students", "rows"), [(4, 0), (19, 12)])
def test_few_students_are_not_split_up_and_fewer_than_five_show_nothing(sums, expert, students, rows):
    store(picked_answers(adding(sums), students))
    analyse(sums)
    assert [(row.detailed.points, row.detailed.picks) for row in sums.statistics.all()] == [((), ())] * rows
    assert ("students were right" in expert.get(f"{PAGE}adding-0").text) == bool(rows)


def test_what_one_student_typed_is_not_shown_and_what_many_typed_stays_text(sums, expert):
    typed = builders.question("adding-0", kind="short", choices=(Choice("right", correct=True),))
    with editing(sums):
        put_questions(sums, [typed])
    answers = picked_answers(adding(sums), 40)
    for number, own in enumerate(answers):
        own[0] = replace(
            own[0], response=("I am Sam" if number < 4 else "<i>*x*" if number < 9 else "Right",), correct=number >= 9
        )
    store(answers)
    analyse(sums)
    assert "sam" not in sums.statistics.get(question="adding-0").details.lower()
    assert "&lt;i&gt;*x*" in expert.get(f"{PAGE}adding-0").text


def test_pages_outlast_retired_questions_and_odd_addresses(sums, expert):
    assert "Look at the answers" in expert.get(QUALITY).text
    store(picked_answers(adding(sums), 30))
    for _ in range(2):
        expert.post(f"{QUALITY}update/")
    assert "waiting" in expert.get(f"{QUALITY}progress/").text
    assert [queue.run_next(), queue.run_next()] == [True, False]
    assert expert.get(f"{QUALITY}progress/")["HX-Refresh"]
    sums.statistics.update(concern=Concern.FLAT)
    with editing(sums):
        retire_questions(sums, ["adding-0"])
    assert len(expert.get(QUALITY).context["rows"]) == 11
    assert len(expert.get(f"{QUALITY}all/?order=x&page=99&search=%00").context["rows"]) == 11
    assert expert.get(f"{QUALITY}map/?group=²").status_code == 200
    assert [expert.get(PAGE + key).status_code for key in ("adding-0", "%00", new_id())] == [302, 404, 404]


def test_a_regrade_is_refused_for_other_choices_or_a_key_that_moved_meanwhile(sums, expert):
    old = adding(sums)[0]
    new = replace(old, choices=(Choice("right"), Choice("other", correct=True)))
    with editing(sums):
        put_questions(sums, [new])
    assert "cannot be regraded" in expert.get(f"{PAGE}adding-0").text
    assert expert.post(f"{PAGE}adding-0", {"old": old.item, "new": new.item}).status_code == 400
    assert expert.post(f"{PAGE}adding-0", {"old": old.item, "new": "adding-0@00000000"}).status_code == 409
    assert not sums.regrades.exists()
