"""A tutor sets work on the pages, and phones get it by sync."""

import re
import time
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from notions.errors import Refused
from notions.learner.assignment import Assignment as Given
from notions.learner.records import Answer, new_id, to_plain
from notions.learner.state import Learner
from notions.plain import converter
from server.accounts.models import Role, User
from server.assignments.models import Assignment, ExtraTime
from server.classes import editing
from server.classes.models import SchoolClass
from server.infra.time_zone import school_zone
from server.lifecycle.privacy.export import export
from server.lifecycle.privacy.retention import expire_all
from server.run.demo.students import SimulatedStudent
from server.traces.learners import live
from server.traces.models import Record
from server.web.tutor.access import address

LATER = {"opens": "2099-01-05T09:00", "closes": "2099-01-05T10:00"}


def person(name, role, *classes):
    user = User.objects.create(username=name, name=name.title(), role=role)
    user.classes.set(classes)
    return user


class Desk:
    """A tutor, on one class's pages."""

    def __init__(self, user, school_class):
        self.client, self.school_class = Client(), school_class
        self.client.force_login(user)

    def get(self, page, **query):
        return self.client.get(address(self.school_class, page, **query))

    def send(self, query=None, **fields):
        typed = {"chapters": ["doubling", "times"], "length": 10} | fields
        return self.client.post(address(self.school_class, "set_assignment", **query or {}), typed)

    def set(self, query=None, **fields):
        response = self.send(query, **fields)
        assert response.status_code == 302, response.context["error"]
        return Assignment.objects.get(pk=response.url.rpartition("=")[2])

    def form(self, **query):
        return dict(self.get("set_assignment", **query).context["form"].data.lists())

    def edit(self, assignment, **fields):
        return self.send({"assignment": assignment.pk}, **self.form(assignment=assignment.pk) | fields)

    def act(self, assignment, action):
        self.client.post(
            address(self.school_class, "act_on_assignment", assignment=assignment.pk), {"action": action, "sure": ""}
        )


@pytest.fixture
def a(sums):
    return sums.classes.get()


@pytest.fixture
def b(sums, a):
    other = SchoolClass.objects.create(name="7B", key="7b", grade=7)
    other.courses.add(sums)
    person("bea", Role.STUDENT, other)
    return other


@pytest.fixture
def desk(a, b):
    return Desk(person("tutor", Role.TUTOR, a, b), a)


def given(phone):
    return converter.structure(phone.sync()["assignments"], list[Given])


def sit(phone, sums, test):
    release = live(sums)
    student = SimulatedStudent(new_id(), 7, release.outline)
    records = student.take(test, Learner.new(release, 7), time.time() - 700)
    assert {each["status"] for each in phone.sync(*map(to_plain, records))["verdicts"]} == {"stored"}
    return [record.question for record in records if isinstance(record, Answer)]


def utc(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def test_ticking_chapters_is_enough_for_a_test_that_is_open_now(desk, phone, phone_of):
    desk.set(chapters=["times", "doubling"])
    (test,) = given(phone)
    assert (test.title, test.chapters, test.length) == ("Doubling, Times tables", ("doubling", "times"), 10)
    assert test.is_test
    assert test.opens <= time.time()
    assert not test.is_late(time.time())
    assert test.first.startswith(test.chapters)
    assert given(phone_of("bea")) == []


def test_a_chapter_with_no_questions_is_not_offered(desk, cinq, tmp_path):
    (tmp_path / "more.csv").write_text("chapter,title,grade,prerequisites,expected\nhalves,Halves,7,,\n")
    cinq("import", tmp_path / "more.csv", "--course", "sums")
    cinq("publish", "sums")
    page = desk.get("set_assignment").text
    assert ("Doubling" in page, "Halves" in page) == (True, False)


def test_several_classes_get_one_test_ahead_of_time_each_student_with_only_their_own_extra_time(
    desk, b, phone, phone_of
):
    bea = phone_of("bea")
    desk.set(classes=[b.pk], minutes=20, **LATER, **{f"extra-{bea.user.pk}": "5"})
    (adas,), (beas,) = given(phone), given(bea)
    assert (adas.id, adas.first) == (beas.id, beas.first)
    assert (adas.seconds, adas.closes) == (1200, utc(2099, 1, 5, 10))
    assert (beas.seconds, beas.closes) == (1500, utc(2099, 1, 5, 10, 5))


def test_the_next_test_offers_the_same_extra_time(desk, phone):
    desk.set(**{f"extra-{phone.user.pk}": "5"})
    assert desk.form(kind="test")[f"extra-{phone.user.pk}"] == ["5"]


def test_assignments_follow_todays_classes(desk, a, b, phone, phone_of):
    whole, few = desk.set({"kind": "chapters"}), desk.set(who="chosen", chosen=[phone.user.pk])
    assert {each.id for each in given(phone)} == {whole.pk, few.pk}
    phone_of("bea").user.classes.set([a])
    phone.user.classes.set([b])
    assert ([each.id for each in given(phone_of("bea"))], given(phone)) == ([whole.pk], [])


def test_a_class_that_loses_the_course_or_is_archived_is_sent_nothing(desk, sums, a, b, phone):
    desk.set()
    a.courses.clear()
    assert given(phone) == []
    b.members.add(phone.user)  # which gives the course back
    SchoolClass.objects.filter(pk=a.pk).update(archived=True)
    assert given(phone) == []


def test_editing_closing_and_withdrawing_reach_the_phone_and_lose_no_answer(desk, sums, phone):
    test = desk.set(opens="2020-01-01T08:00")
    (held,) = given(phone)
    desk.act(test, "close")
    (closed,) = given(phone)
    assert closed.is_late(time.time() + 1)
    assert desk.edit(test, title="Renamed").status_code == 302
    assert [(each.title, each.closes, each.first) for each in given(phone)] == [("Renamed", closed.closes, held.first)]
    desk.act(test, "withdraw")
    assert given(phone) == []
    sit(phone, sums, held)
    assert Record.objects.filter(assignment=test.pk, kind="answer", correct__isnull=False).count() == 10
    desk.act(test, "restore")
    assert len(given(phone)) == 1


def test_a_test_long_closed_is_no_longer_sent(desk, phone):
    Assignment.objects.filter(pk=desk.set().pk).update(opens=0, closes=time.time() - 31 * 86_400)
    assert given(phone) == []


@pytest.mark.parametrize(("typed", "hour"), [("2099-01-05T09:00", 8), ("2099-07-05T09:00", 7)])
def test_times_are_the_schools_in_winter_and_in_summer(desk, settings, typed, hour):
    settings.TIME_ZONE = "Europe/Paris"
    test = desk.set(opens=typed)
    assert datetime.fromtimestamp(test.opens, UTC).hour == hour
    assert "2099, 09:00" in desk.get("assignment", assignment=test.pk).text


def test_a_post_test_is_offered_at_the_same_hour_across_a_change_of_the_clocks(desk, settings):
    settings.TIME_ZONE = "Europe/Paris"
    assert desk.form(follows=desk.set(opens="2099-03-20T09:00").pk)["opens"] == ["2099-04-03T09:00"]


def test_a_zone_that_does_not_exist_is_named(monkeypatch):
    monkeypatch.setenv("CINQ_TIME_ZONE", "Paris")
    with pytest.raises(Refused, match="“Paris”"):
        school_zone()


def test_a_refused_form_says_why_and_keeps_what_was_typed(desk, settings, phone):
    settings.TIME_ZONE = "Europe/Paris"
    for fields, words in [
        ({"chapters": []}, "at least one chapter"),
        ({"chapters": ["gone"]}, "no published questions"),
        ({"opens": "2099-03-29T02:30"}, "clocks change"),
        ({"opens": "0001-01-01T00:00"}, "Check the"),
        ({"opens": LATER["closes"], "closes": LATER["opens"]}, "close after it opens"),
        ({"opens": "2020-01-01T08:00", "closes": "2020-01-01T09:00"}, "already passed"),
        ({"length": 51}, "less than or equal to 50"),
        ({"who": "chosen"}, "at least one student"),
        ({f"extra-{phone.user.pk}": "-1"}, "whole number of minutes"),
    ]:
        response = desk.send(title="<Fractions>", **fields)
        assert response.status_code == 400
        assert words in response.text
        assert "&lt;Fractions&gt;" in response.text
    assert not Assignment.objects.exists()


def test_a_form_sent_twice_sets_one_test(desk):
    id = desk.form()["id"]
    assert desk.set(id=id) == desk.set(id=id) == Assignment.objects.get()


def test_a_stale_edit_is_caught_and_can_be_sent_again(desk):
    test = desk.set()
    desk.edit(test, title="Theirs")
    stale = desk.edit(test, title="Mine", seen=test.revision)
    assert (stale.status_code, Assignment.objects.get().title) == (409, "Theirs")
    assert desk.edit(test, title="Mine", seen=stale.context["form"].data["seen"]).status_code == 302


def test_a_test_that_has_begun_keeps_its_chapters_but_can_get_more_time(desk, sums, phone):
    test = desk.set(minutes=20)
    sit(phone, sums, test.as_given())
    assert desk.edit(test, chapters=["adding"]).status_code == desk.edit(test, length=5).status_code == 400
    desk.edit(test, **{f"extra-{phone.user.pk}": "10"})
    assert given(phone)[0].seconds == 1800


def test_a_post_test_starts_with_a_question_that_nobody_met(desk, sums, phone):
    pre = desk.set(chapters=["times"], length=11, title="Pre-test: Tables", opens="2020-01-01T08:00")
    (unmet,) = {f"times-{n}" for n in range(12)} - set(sit(phone, sums, given(phone)[0]))
    post = desk.set({"follows": pre.pk}, **desk.form(follows=pre.pk))
    before, after = given(phone)
    assert (after.title, after.follows, after.first, before.spared) == ("Post-test: Tables", pre.pk, unmet, (unmet,))
    assert "too few questions to avoid" in desk.get("assignment", assignment=post.pk).text


def test_the_tutor_is_told_of_a_short_test_and_of_a_retired_first_question(desk, cinq, folder):
    test = desk.set(chapters=["times"], length=12)
    assert desk.get("assignment", assignment=test.pk).context["cautions"] == []
    file = folder / "questions" / "times.toml"
    kept = [each for each in file.read_text().split("\n\n") if f'"{test.first}"' not in each]
    file.write_text("\n\n".join(kept))
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    page = desk.get("assignment", assignment=test.pk).text
    assert "only 11 questions" in page
    assert "has been retired" in page


def test_a_tutor_reaches_no_other_class(desk, a, b, phone_of):
    theirs = Desk(User.objects.get(username="tutor"), b).set()
    shared, bea = desk.set(classes=[b.pk], **{f"extra-{phone_of('bea').user.pk}": "5"}), phone_of("bea").user
    only_a = Desk(person("other", Role.TUTOR, a), a)
    for page, name in (("assignment", "assignment"), ("set_assignment", "assignment"), ("set_assignment", "follows")):
        assert only_a.get(page, **{name: theirs.pk}).status_code == 404
    for each in (theirs, shared):
        only_a.act(each, "withdraw")
        only_a.send({"assignment": each.pk}, title="Taken", seen=each.revision)
        assert Assignment.objects.get(pk=each.pk).revision == each.revision
    assert "Bea" not in only_a.get("assignment", assignment=shared.pk).text + only_a.get("set_assignment").text
    assert only_a.send(who="chosen", chosen=[bea.pk]).status_code == 400
    own = only_a.set(id=theirs.pk, classes=[b.pk], **{f"extra-{bea.pk}": "5"})
    assert (own.pk != theirs.pk, list(own.classes.all()), own.extra_minutes()) == (True, [a], {})


def test_a_former_tutor_does_not_see_extra_time_on_a_shared_test(desk, a, b, phone):
    test = desk.set(classes=[b.pk], **{f"extra-{phone.user.pk}": "437"})
    former = Desk(person("former", Role.TUTOR, a), a)

    def pages_that_tell(desk):
        pages = [("assignment", {}), ("progress", {}), ("progress", {"csv": 1})]
        return [
            bool(re.search(r"[ +,]437[ ,]", desk.get(page, assignment=test.pk, **more).text)) for page, more in pages
        ]

    assert pages_that_tell(former) == [True] * 3
    editing.archive(a)
    b.members.add(phone.user)
    assert pages_that_tell(former) == [False] * 3
    assert pages_that_tell(Desk(User.objects.get(username="tutor"), b)) == [True] * 3


def test_the_list_counts_two_goes_once_and_downloads(desk, sums, a, phone):
    person("ben", Role.STUDENT, a)
    test = desk.set(title="=Tables", opens="2020-01-01T08:00")
    for _ in range(2):
        sit(phone, sums, test.as_given())
    assert "1 of 2 finished" in desk.get("assignments").text
    assert desk.get("assignments", csv=1).text.splitlines()[1] == "'=Tables,test,Arithmetic,Open,2020-01-01 08:00,,2,1"


def test_queries_do_not_grow_with_the_class(desk, a):
    test = desk.set()

    def queries():
        with CaptureQueriesContext(connection) as made:
            for page in ("assignments", "assignment", "set_assignment"):
                assert desk.get(page, assignment=test.pk).status_code == 200
        return len(made)

    queries()  # takes the waiting message
    few = queries()
    for n in range(20):
        test.extra_times.create(student=person(f"pupil{n}", Role.STUDENT, a), minutes=5)
    assert queries() == few


def test_extra_time_is_exported_and_expires(desk, phone):
    desk.set(title="Tables", who="chosen", chosen=[phone.user.pk], **{f"extra-{phone.user.pk}": "5"})
    expire_all(time.time() - 86_400)
    held = export(phone.user)
    assert (held["chosen_for"], held["extra_time"]) == (["Tables"], [{"minutes": 5, "test": "Tables"}])
    expire_all(time.time() + 1)
    assert not ExtraTime.objects.exists()
    assert not phone.user.chosen_for.exists()


def test_a_record_that_misnames_its_test_is_refused_alone(phone, answer):
    verdicts = phone.sync(answer(assignment="x" * 99), answer(assignment=new_id()))["verdicts"]
    assert [each["status"] for each in verdicts] == ["refused", "stored"]
