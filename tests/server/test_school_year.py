"""A school year as a state machine: staff use their pages, students their phones, and after each step history stands.

CINQ_YEARS and CINQ_STEPS make it run longer.
"""

import csv
import os
import random
import time
import uuid
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from notions.advice.result import closing_records
from notions.authoring.responses import respond
from notions.course.question import Choice
from notions.learner.assignment import Assignment as Given
from notions.learner.brief import Brief
from notions.learner.records import Answer, new_id, to_plain
from notions.learner.state import Learner
from notions.plain import converter
from notions.quiz.sitting import Sitting
from server.accounts.models import Role, StaffAction, User
from server.assignments.models import Assignment
from server.classes import editing, year_end
from server.classes.leavers import all_leavers
from server.classes.models import SchoolClass
from server.courses import chapters, questions
from server.courses.stored import draft_question
from server.insights.outcomes.sittings import sittings_of
from server.integrations.lms.services.grade_changes import mark_of_test
from server.releases.publishing import publish
from server.traces import intake
from server.traces.learners import live
from server.traces.models import Record, RegradeOrder
from server.traces.regrade_orders import follow_release, order_regrade, stuck_orders
from server.traces.regrading import records_of, regrade_course
from server.web.tutor.assignments.form import time_field
from tests.server.conftest import Phone

ANY = st.integers(0, 59)
HOUR = 3600
WEEK = 7 * 24 * HOUR


def pick(rows, number):
    rows = list(rows.order_by("pk") if hasattr(rows, "order_by") else rows)
    return rows[number % len(rows)] if rows else None


class Year(RuleBasedStateMachine):
    course = clock = None

    def __init__(self):
        super().__init__()
        self.year = transaction.atomic()
        self.year.__enter__()
        self.course.refresh_from_db()
        intake.known_question.cache_clear()
        self.results, self.clients, self.regraded = {}, {}, False
        self.head = User.objects.create(username="head", name="Head", role=Role.ADMIN)
        self.tutors = [User.objects.create(username=f"tutor{n}", name=f"Tutor {n}", role=Role.TUTOR) for n in range(2)]
        SchoolClass.objects.get().members.add(self.tutors[0])
        editing.create("8B", 8, [self.course], self.tutors[1:])

    def teardown(self):
        transaction.set_rollback(True)
        self.year.__exit__(None, None, None)

    def browser(self, user):
        self.clients.setdefault(user.pk, Client()).force_login(User.objects.get(pk=user.pk))
        return self.clients[user.pk]

    def post(self, path, fields, by=None):
        self.clock.now += 1
        reply = self.browser(by or self.head).post(path, fields | {"sure": ""})
        assert reply.status_code in (200, 302, 400, 409), (path, reply.status_code)
        return reply

    def in_class(self, number, page, **fields):
        """As its tutor, if it has one."""
        if school_class := pick(SchoolClass.objects.all(), number):
            self.post(f"/classes/{school_class.pk}/{page}", fields, school_class.tutors.filter(is_active=True).first())

    def student(self, number):
        return pick(editing.all_students(), number)

    @initialize()
    def the_year_begins(self):
        for number in range(4):
            self.a_student_is_added(number, number // 3)
        for number, is_test in (0, True), (1, True), (0, False):
            self.work_is_set(number, is_test, both=is_test and not number)
        for number in range(3):
            self.a_student_works(number, number, number)

    @rule(hours=st.sampled_from([1, 30]))
    def time_passes(self, hours):
        self.clock.now += hours * HOUR

    @rule(where=ANY, name=st.integers(0, 2))
    def a_student_is_added(self, where, name):
        self.in_class(where, "students/add/", name=f"Child {'ABC'[name]}", username=new_id()[:8])

    @rule(who=ANY, where=ANY, goal=ANY, is_taken_out=st.booleans())
    def a_student_is_moved(self, who, where, goal, is_taken_out):
        source, goal = pick(SchoolClass.objects.all(), where), pick(SchoolClass.objects.all(), goal)
        if student := pick(source.students, who):
            page = "take-out" if is_taken_out else "move"
            self.post(f"/classes/{source.pk}/students/{page}/", {"student": student.pk, "class": goal.pk})

    @rule(who=ANY, goal=ANY)
    def a_student_is_placed(self, who, goal):
        if student := self.student(who):
            self.post(
                f"/school/students/place/?student={student.pk}", {"class": pick(SchoolClass.objects.all(), goal).pk}
            )

    @rule(who=ANY)
    def a_student_is_erased(self, who):
        if student := self.student(who):
            self.post(f"/school/students/erase/?student={student.pk}", {"username": student.username})

    @rule(where=ANY, do=st.sampled_from(["archive", "bring_back", "drop_course", "add_course", "rename"]))
    def a_class_is_changed(self, where, do):
        school_class = pick(SchoolClass.objects.all(), where)
        if do != "drop_course" or school_class.courses.exists():
            fields = {"do": do, "course": self.course.pk, "name": new_id()[:6], "grade": 6}
            self.post(f"/classes/{school_class.pk}/settings/", fields)

    @rule(who=ANY, role=st.sampled_from([Role.TUTOR, Role.ADMIN, Role.EXPERT]), active=st.booleans())
    def a_role_is_changed(self, who, role, active):
        page = f"/school/staff/member/?member={pick(self.tutors, who).pk}"
        self.post(page, self.browser(self.head).get(page).context["form"].initial | {"role": role, "active": active})

    @rule(fate=st.sampled_from(["up", "regroup", "leave"]))
    def the_year_ends(self, fate):
        choices = {each.school_class.pk: (year_end.Fate(fate), new_id()[:6]) for each in year_end.plan({}).changes}
        fields = {
            f"{name}-{pk}": value
            for pk, own in choices.items()
            for name, value in zip(("fate", "name"), own, strict=True)
        }
        self.post("/school/year-end/", fields | {"run": "", "mark": year_end.plan(choices).mark})

    @rule(which=ANY)
    def a_step_is_undone(self, which):
        if line := pick(StaffAction.objects.filter(changes__isnull=False), which):
            self.post("/account/log/", {"step": line.pk})
            # A result from before a placement shows in both classes. After the undo it stays only where it was earned.
            now = self.downloads()
            standing = {key[:2] + key[3:] for key in now}
            self.results = {
                key: row for key, row in self.results.items() if key in now or key[:2] + key[3:] not in standing
            }

    @rule(where=ANY, is_test=st.booleans(), both=st.booleans())
    def work_is_set(self, where, is_test, both):
        terms = {"chapters": [each.id for each in live(self.course).outline.chapters[:2]], "length": 4}
        terms |= {
            "closes": time_field(self.clock.now + 20 * HOUR),
            "classes": [c.pk for c in SchoolClass.objects.all() if both],
        }
        page = f"/classes/{pick(SchoolClass.objects.all(), where).pk}/assignments/set/"
        self.post(f"{page}?kind={'test' if is_test else 'chapters'}", terms)

    @rule(which=ANY, who=ANY, change=st.sampled_from(["title", "chapters", "who", "classes", "opens"]))
    def work_is_edited(self, which, who, change):
        work = pick(Assignment.objects.all(), which)
        page = f"/classes/{(school_class := pick(work.classes.all(), who)).pk}/assignments/set/?assignment={work.pk}"
        if (shown := self.browser(self.head).get(page)).status_code == 200:
            chosen = [each.pk for each in [pick(school_class.students, who)] if each]
            new = {
                "title": "New",
                "chapters": "times",
                "who": "chosen",
                "classes": [],
                "opens": time_field(self.clock.now),
            }
            self.post(page, dict(shown.context["form"].data.lists()) | {change: new[change], "chosen": chosen})

    @rule(which=ANY, who=ANY, action=st.sampled_from(["close", "withdraw", "restore", "reopen"]))
    def work_is_closed_or_reopened(self, which, who, action):
        work = pick(Assignment.objects.all(), which)
        student = pick((school_class := pick(work.classes.all(), who)).students, who)
        self.post(
            f"/classes/{school_class.pk}/assignment/act/?assignment={work.pk}",
            {"action": action, "student": student.pk if student else 0},
        )

    @rule(who=ANY, which=ANY, seed=ANY)
    def a_student_works(self, who, which, seed):
        if not (student := self.student(who)):
            return
        phone, release, rng = Phone(student.username), live(self.course), random.Random(seed)
        given = converter.structure(phone.sync()["assignments"], list[Given])
        work = pick([each for each in given if not each.is_late(self.clock.now)], which)
        if not work or not (playable := [id for id in work.chapters if id in release.outline.pools]):
            return
        brief = work.brief() if work.is_test else Brief.of_chapter(pick(playable, seed))
        sitting = Sitting.start(new_id(), Learner.new(release, 7), brief, self.clock.now)
        while not sitting.finished:
            self.clock.now += 1
            response = respond(sitting.question, rng.random() < 0.6, rng)
            sitting = sitting.after(sitting.answer(sitting.question, response, new_id(), self.clock.now, 1))
        phone.sync(*map(to_plain, (*sitting.answers, *closing_records(sitting))))

    @rule(which=ANY, merged=st.booleans())
    def a_chapter_is_removed(self, which, merged):
        if len(ids := list(self.course.chapters.values_list("key", flat=True))) > 2:
            gone = ids.pop(which % 2)
            fields = {"drawn_from": chapters.contents_of(self.course, [gone]).fingerprint, "heir": ids[0]}
            self.post(f"/studio/sums/chapter/remove/?chapter={gone}", fields | {"fate": "move" if merged else "retire"})

    @rule(which=ANY, then_reworded=st.booleans())
    def a_regrade_is_ordered(self, which, then_reworded):
        row = pick(Record.objects.graded(), which)
        if not (was := row and draft_question(self.course, row.graded_by.question)):
            return
        keys = [choice.correct for choice in was.choices]
        now = replace(was, choices=tuple(map(Choice, [c.text for c in was.choices], keys[-1:] + keys[:-1])))
        questions.save_question(self.course, now, was.version)
        order_regrade(self.course, was.id, was.item, now.item, "head")
        if then_reworded:
            other = replace(now, choices=(*now.choices[:-1], replace(now.choices[-1], text=new_id()[:6])))
            questions.save_question(self.course, other, now.version)

    @rule()
    def the_draft_is_published(self):
        self.course.refresh_from_db()
        publish(self.course)
        follow_release(self.course)
        self.regraded |= bool(regrade_course(self.course))
        assert set(self.course.regrades.filter(state=RegradeOrder.State.WAITING)) == set(stuck_orders(self.course))

    def downloads(self):
        """By assignment, class, student, and sitting or chapter: the rest of that finished row."""
        found, browser = {}, self.browser(self.head)
        for work in Assignment.objects.all():
            for school_class in work.classes.all():
                text = browser.get(f"/classes/{school_class.pk}/progress/?assignment={work.pk}&csv=1").content
                for row in csv.DictReader(text.decode("utf-8-sig").splitlines()):
                    key = (
                        work.pk,
                        work.title,
                        school_class.pk,
                        row["username"],
                        row.get("sitting") or row.get("chapter"),
                    )
                    found |= (
                        {key: (row["finished"], row["asked"], row["right"], row.get("level"))}
                        if row["finished"]
                        else {}
                    )
        return found

    @invariant()
    def finished_results_stand_and_everyone_is_told_the_same(self):
        now, alive = self.downloads(), set(User.objects.values_list("username", flat=True))
        for key, was in self.results.items():
            if key[3] in alive:
                assert key in now, key
                assert now[key][: 2 if self.regraded else 4] == was[: 2 if self.regraded else 4], key
        for test in Assignment.objects.filter(kind="test"):
            for school_class in test.classes.all():
                for pk, (first, *_) in sittings_of(test, school_class).items():
                    student = User.objects.get(pk=pk)
                    _, _, right, level = now[test.pk, test.title, school_class.pk, student.username, "1"]
                    own = [
                        r for r in records_of(pk, "sums") if isinstance(r, Answer) and r.sitting == first.end.sitting
                    ]
                    assert int(right) == sum(each.correct for each in own)
                    assert int(level) == mark_of_test(test, first, school_class.grade).given
        self.results, self.regraded = now, False

    @invariant()
    def each_tutor_sees_only_their_own_classes(self):
        for tutor in User.objects.filter(pk__in=[each.pk for each in self.tutors], role=Role.TUTOR, is_active=True):
            for school_class in SchoolClass.objects.all():
                status = self.browser(tutor).head(f"/classes/{school_class.pk}/students/roster.csv").status_code
                assert status == (200 if school_class.members.filter(pk=tutor.pk).exists() else 404)
        for work in Assignment.objects.all():
            for school_class in work.classes.all():
                ever = {
                    *school_class.stays.values_list("student", flat=True),
                    *school_class.students.values_list("pk", flat=True),
                }
                assert set(work.students_in(school_class).values_list("pk", flat=True)) <= ever

    @invariant()
    def every_student_is_in_a_class_a_leaver_or_listed_as_unplaced(self):
        listed = self.browser(self.head).get("/school/students/?classless=on&csv=1").text
        leavers = {each.pk for each in all_leavers()}
        for student in editing.all_students():
            is_placed = student.classes.filter(archived=False).exists()
            assert is_placed != (f",{student.username}," in listed)
            assert not (is_placed and student.pk in leavers)


@pytest.fixture
def same_every_time(sums, monkeypatch):
    """Hypothesis seeds `random` for each year. The clock starts on a Monday, after the fixture's student joined."""
    random.seed(0)
    monkeypatch.setattr(uuid, "uuid4", lambda: uuid.UUID(int=random.getrandbits(128), version=4))
    monday = (time.time() // WEEK + 1) * WEEK + 4 * 24 * HOUR  # weeks of the epoch begin on Thursdays
    Year.course, Year.clock = sums, SimpleNamespace(now=monday + 9 * HOUR)
    monkeypatch.setattr(time, "time", lambda: Year.clock.now)


def test_a_school_year(same_every_time):
    years, steps = int(os.environ.get("CINQ_YEARS", 3)), int(os.environ.get("CINQ_STEPS", 25))
    quick = settings(
        max_examples=years, stateful_step_count=steps, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    run_state_machine_as_test(Year, settings=quick)


def test_a_placement_cannot_be_undone_once_results_rest_on_it(same_every_time):
    year = Year()
    try:
        year.work_is_set(1, is_test=True, both=False)
        year.a_student_is_placed(who=0, goal=1)
        year.a_student_works(0, 0, 0)
        results = year.downloads()
        year.a_step_is_undone(-1)
        assert len(results) == 1
        assert year.downloads() == results
    finally:
        year.teardown()
