"""The steps that features.py times in a simulated school, as an admin takes them."""

import gc
import random
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from big_course import GRADE, big_course
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from features_files import statements
from loopback import HOST

from notions.course.question import Question
from notions.learner.records import Answer, new_id
from server.accounts.models import Origin, Role, StaffAction, User
from server.accounts.people import add_user, student_without_sign_in
from server.classes.enrolment import add_class
from server.courses.drafts import save_draft
from server.courses.editing import editing, put_questions
from server.courses.models import Course
from server.infra.jobs import queue
from server.integrations.incoming import counting, mapping
from server.integrations.incoming.models import Source
from server.integrations.library.editions import pack_editions
from server.integrations.library.models import Listing, Offer, Subscription
from server.integrations.pooling.budget import Budget
from server.releases.publishing import publish
from server.traces import log
from server.traces.models import Record
from tests.other_tools import new_tool

_ANSWERS_EACH = 50


class School:
    def __init__(self, slug: str, scale: float) -> None:
        self._scale, self._rng, self._slowest = scale, random.Random(), 0.0
        self._costs: dict[str, tuple[float, float, float]] = {}
        self._course = big_course(int(40 * scale), int(1000 * scale))
        self._row = save_draft(slug, self._course)
        self._students = self._enrolled(publish(self._row).digest)
        self._client = Client(headers={"Host": HOST})
        self._client.force_login(add_user(f"{slug}-head", Role.ADMIN, "simulated password"))

    def take_steps(self) -> dict[str, tuple[float, float, float]]:
        for steps in self._cards, self._statements, self._library, self._regrade, self._studio:
            steps()
        return self._costs

    def _cards(self) -> None:
        own = self._students[: int(12 * self._scale)]
        newcomers = User.objects.bulk_create(
            student_without_sign_in(f"new-{each.username}", each.name, Origin.PERSON) for each in own
        )
        (school_class := add_class(self._row.slug, GRADE, [self._row])).members.add(*newcomers)
        with self._timed("printing 12 sign-in cards"):
            batch = _field(self._ask(page := f"/classes/{school_class.pk}/students/cards/"), "batch")
            self._ask(page, batch=batch, address="school.example", student=[each.pk for each in newcomers])

    def _statements(self) -> None:
        """The first request makes the people and activities known, so that they can be matched."""
        tool, people = Client(headers={"Host": HOST} | new_tool(self._row.slug)), int(10 * self._scale)
        first, second = (statements(self._rng, int(100 * self._scale), people) for _ in range(2))
        tool.post("/xapi/statements", first, "application/json")
        source = Source.objects.get(name=self._row.slug)
        mapping.match_actors(source, dict(zip(source.actors.all(), self._students, strict=False)))
        mapping.map_activities(source, source.activities.all(), mapping.Target(self._row.slug, chapter="c0"))
        counting.count_all()
        with self._timed("taking in and counting 100 xAPI statements"):
            assert tool.post("/xapi/statements", second, "application/json").status_code == 200
            counting.count_all()

    def _library(self) -> None:
        """The school subscribes to its own course, by file. Each side then rewords a tenth of the questions."""
        with self._timed("offering a course"):
            self._ask("/school/library/offers/", name=self._row.slug, course=self._row.pk, scope="practice")
            pack_editions.call()
        with self._timed("subscribing"):
            self._send_file()
            self._ask("/school/library/", action="subscribe", listing=Listing.objects.latest("pk").pk)
            self._take_update()
        copy = Subscription.objects.latest("pk").course
        for row in self._row, copy:
            some = self._rng.sample(self._course.questions, len(self._course.questions) // 10)
            _edit(row, [replace(each, text=f"{each.text} Says {row.slug}.") for each in some])
        publish(self._row, content=True)
        pack_editions.call()
        with self._timed("an update with edits on both sides"):
            self._send_file()
            self._take_update()
        with self._timed("preparing shared-calibration totals"):
            self._ask(f"/school/calibration/?course={self._row.slug}", action="contribute")
        assert Budget().spent_on(self._row.slug) or self._scale < 1

    def _send_file(self) -> None:
        offer = Offer.objects.get(course=self._row)
        page = f"/school/library/offers/school/?school={offer.subscriber_id}"
        data = self._client.post(page, {"action": "file", "offer": offer.pk}).content
        self._ask("/school/library/file/", file=SimpleUploadedFile("course.zip", data))

    def _take_update(self) -> None:
        page = f"/school/library/subscription/?subscription={Subscription.objects.latest('pk').pk}"
        self._ask(page, action="take", mark=_field(self._ask(page), "mark"))
        assert not Subscription.objects.exclude(preview=None).exists()

    def _regrade(self) -> None:
        old = self._course.questions[0]
        new = replace(old, choices=tuple(replace(each, correct=n == 1) for n, each in enumerate(old.choices)))
        _edit(self._row, [new])
        publish(self._row, content=True)
        with self._timed("regrading 150 answers, with the analysis"):
            self._ask(page := f"/studio/{self._row.slug}/quality/question/?question={old.id}")
            self._ask(page, old=old.item, new=new.item)
        assert Record.objects.filter(course=self._row.slug, graded_by__item=new.item).count() == len(self._students)

    def _studio(self) -> None:
        studio = f"/studio/{self._row.slug}"
        with self._timed("removing a chapter"):
            shown = self._ask(page := f"{studio}/chapter/remove/?chapter=c3")
            self._ask(page, heir="c4", drawn_from=_field(shown, "drawn_from"))
        with self._timed("undoing the removal"):
            assert "Undone" in self._ask(reverse("journal"), step=StaffAction.objects.latest("pk").pk)
        with self._timed("merging three notions"):
            self._ask(page := f"{studio}/notions/merge/?notion=n3&notion=n4&notion=n5")
            self._ask(page, into="n3")
        with self._timed("undoing the merge"):
            assert "Undone" in self._ask(reverse("journal"), step=StaffAction.objects.latest("pk").pk)

    @transaction.atomic
    def _enrolled(self, release: str) -> list[User]:
        """Each has answered the first question, among others."""
        slug, (first, *others), now = self._row.slug, self._course.questions, time.time()
        students = User.objects.bulk_create(
            student_without_sign_in(f"{slug}-{n}", f"Student {n}", Origin.PERSON) for n in range(int(150 * self._scale))
        )
        for student in students:
            answers = (
                Answer(
                    id=new_id(),
                    course=slug,
                    time=now - 3600 * place,
                    sitting=f"s{place // 5}",
                    position=place % 5,
                    question=question.id,
                    version=question.version,
                    release=release,
                    response=(picked.id,),
                    correct=picked.correct,
                )
                for place, question in enumerate([first, *self._rng.sample(others, _ANSWERS_EACH - 1)])
                for picked in self._rng.choices(question.choices, [4, 1, 1, 1])
            )
            log.append(student.pk, [log.entry(each, vouched=True) for each in answers], GRADE, now)
        return students

    def _ask(self, path: str, **form: Any) -> str:
        """The page, through any redirect. Each request is timed apart, and the worker then does its jobs."""
        while True:
            began = time.process_time()
            page = self._client.post(path, form) if form else self._client.get(path)
            self._slowest = max(self._slowest, 1000 * (time.process_time() - began))
            if page.status_code != 302:
                break
            path, form = page["Location"], {}
        assert page.status_code == 200, f"{path} answered {page.status_code}"
        while queue.run_next("outgoing") or queue.run_next():
            pass
        return page.content.decode()

    @contextmanager
    def _timed(self, name: str) -> Iterator[None]:
        """The peak is the whole process's, with what earlier steps left in it."""
        gc.collect()
        Path("/proc/self/clear_refs").write_text("5")  # starts the peak again
        began, self._slowest = time.process_time(), 0.0
        yield
        (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
        self._costs[name] = time.process_time() - began, int(kilobytes) * 1024 / 1e6, self._slowest


def _field(page: str, name: str) -> str:
    return str(re.findall(rf'name="{name}" value="(.+?)"', page)[0])


def _edit(row: Course, questions: Sequence[Question]) -> None:
    with editing(row):
        put_questions(row, questions)
