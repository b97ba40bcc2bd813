"""Who a tool's people are: likely matches, merges, export, erasure and retention."""

import time
from uuid import uuid4

import pytest

from server.accounts.models import User
from server.integrations.incoming import mapping
from server.integrations.incoming.counting import count_all
from server.integrations.incoming.models import Activity, Actor, Source, Statement
from server.integrations.lms.merging import merge
from server.integrations.lms.models import Identity
from server.traces.models import Record
from tests.other_tools import MOODLE, h5p, map_everything, moodle_attempt, verb, voiding

DAY = 86_400


@pytest.fixture
def from_moodle(sums):
    user = User.objects.create(username="lms-1", name="Someone", role="student")
    return Identity.objects.create(issuer=MOODLE, subject="7", role="student", user=user, mark=uuid4()).user


def counted():
    return list(Record.objects.filter(kind="outside_answer").values_list("student__username", flat=True))


def test_likely_matches_go_by_the_lms_the_username_or_the_name_and_never_by_a_bare_number(tool, from_moodle):
    for username, name in ("z1", "Zoé Dupont"), ("z2", "Zoe Dupont"), ("9", "Nine"):
        User.objects.create(username=username, name=name, role="student")
    User.objects.create(username="tom", name="Tom L.", role="tutor")
    tool.send(h5p(), h5p(who="tom"), *moodle_attempt(True), *moodle_attempt(True, name="DUPONT, Zoe", user="9"))
    likely = mapping.likely_students(list(Actor.objects.all()))
    assert {actor.login: sorted(each.username for each in own) for actor, own in likely.items()} == {
        "ada@example.org": ["ada"],
        "tom@example.org": [],
        "7": ["lms-1"],
        "9": ["z1", "z2"],
    }


def test_a_match_needs_its_preview_and_a_student_and_a_cleared_guess_is_not_made_again(admin, tool):
    tool.send(h5p())
    page, actor, people = (
        f"/school/incoming/tool/people/?tool={Source.objects.get().pk}",
        Actor.objects.get(),
        User.objects.count(),
    )

    def post(username, **more):
        return admin.post(page, {"actor": actor.pk, f"student-{actor.pk}": username} | more)

    assert [post(name, sure="").status_code for name in ("nobody", "head")] == [400, 400]
    assert "Ada L. (ada@example.org) is ada (ada)" in post("ADA").text
    assert (Actor.objects.get().student, User.objects.count()) == (None, people)
    assert 'value="ada" list' in admin.get(page).text
    post("")
    assert 'value="" list' in admin.get(page).text


def test_a_merge_keeps_the_match_and_counts_each_answer_once(tool, from_moodle):
    tool.send(h5p())
    map_everything("lms-1")
    count_all()
    merge(from_moodle, User.objects.get(username="ada"))
    tool.send(h5p())
    assert counted() == ["ada", "ada"]


def test_an_export_has_every_statement_whether_or_not_it_counts(cinq, tool):
    tool.send(h5p(0), gone := h5p(1, right=False), voiding(gone))
    map_everything()
    count_all()
    data = cinq("export-student", "ada")
    assert data["known_in_other_tools_as"] == [
        {"name": "Ada L.", "login": "ada@example.org", "home": "", "tool": "H5P"}
    ]
    told = [(each["title"], each["correct"], each["voided"]) for each in data["statements_from_other_tools"]]
    assert told == [("What is 0 < 9?", True, False), ("What is 1 < 9?", False, True)]
    assert [each["source"] for each in data["records"]] == ["H5P"]


def test_an_erased_students_statements_go_from_every_tool_and_later_ones_are_not_kept(
    cinq, tool, tool_named, from_moodle
):
    other = tool_named("Moodle")
    tool.send(h5p())
    map_everything()
    other.send(h5p(), h5p(who="ben"), moodle_attempt(True)[1])
    for name in "ada", "lms-1":
        cinq("erase-student", name, "--yes")
    for each in tool, other:
        each.send(h5p(), h5p(verb=verb("attempted")), *moodle_attempt(True))
    crowd = [h5p(who=f"teacher{n}", verb=verb("attempted")) for n in range(25)]
    tool.send(h5p(), *crowd)
    assert (Actor.objects.get().login, Statement.objects.count(), counted()) == ("ben@example.org", 1 + 25, [])


def test_strangers_go_after_30_days_and_students_answers_with_the_retention_period(cinq, tool, monkeypatch):
    def left_after(days):
        monkeypatch.setattr("time.time", lambda: now + days * DAY)
        cinq("expire", "--trust-clock")
        return [each.objects.count() for each in (Statement, Actor, Activity)], len(counted())

    now = time.time()
    tool.send(h5p(), h5p(ago=1000 * DAY), h5p(ago=2000 * DAY))
    map_everything()
    tool.send(h5p(1, who="stranger"), h5p(verb=verb("attempted")))
    assert left_after(29) == ([4, 2, 2], 2)
    assert left_after(31) == ([2, 1, 1], 2)
    assert left_after(100) == ([1, 1, 1], 1)
    assert left_after(1100) == ([0, 1, 1], 0)
