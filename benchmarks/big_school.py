"""A server's state with the sample course and many simulated answers, and records as phones send them."""

import random
import time
from dataclasses import dataclass

import numpy as np
from django.db import transaction

from notions.authoring.responses import respond
from notions.course.release import Release
from notions.learner.records import Answer, Record, SittingEnd, Suggested, new_id
from server.accounts.models import Origin, User
from server.accounts.people import change_password, student_without_sign_in
from server.accounts.tokens import issue_token
from server.classes.enrolment import add_class, enrol
from server.courses.drafts import find_course
from server.courses.parts import Parts
from server.releases.publishing import publish
from server.run.demo.school import COURSE, GRADES, SAMPLE_COURSE, import_course
from server.traces import log

PASSWORD = "simulated password"


@dataclass
class Student:
    username: str
    token: str
    cursor: dict[str, object] | None


class BigSchool:
    def __init__(self, student_count: int, answer_count: int) -> None:
        import_course(SAMPLE_COURSE, COURSE)
        course = find_course(COURSE)
        self.release = Release(publish(course).digest, Parts(COURSE).read)
        self._rng, self._random = np.random.default_rng(0), random.Random(0)
        questions = [self.release.question(place) for place in range(len(self.release.outline.bank))]
        self._responses = [(q, [respond(q, right, self._random) for right in (False, True)]) for q in questions]
        self._oddness = self._rng.normal(0, 0.6, len(questions))
        with transaction.atomic():
            classes = [add_class(f"Grade {grade}", grade, [course]) for grade in GRADES]
            users = User.objects.bulk_create(
                student_without_sign_in(f"s{n}", f"Student {n}", Origin.SIMULATED) for n in range(student_count)
            )
            for user in users[:30]:
                change_password(user, PASSWORD)
            self.students = []
            for number, user in enumerate(users):
                school_class = classes[number % len(classes)]
                enrol(school_class, user)
                records = self.quizzes(answer_count // student_count // 5)
                log.append(
                    user.pk, [log.entry(each, vouched=True) for each in records], school_class.grade, time.time()
                )
                self.students.append(
                    Student(user.username, issue_token(user), {"number": len(records), "id": records[-1].id})
                )

    def quizzes(self, count: int) -> list[Record]:
        """One student's, a day apart and ending now. Their ability differs by chapter."""
        pools, records = list(self.release.outline.pools.items()), []
        ability = self._rng.normal(0, 0.8) + self._rng.normal(0, 0.6, len(pools))
        for days_ago in range(count - 1, -1, -1):
            number = self._random.randrange(len(pools))
            chapter, pool = pools[number]
            places = self._rng.choice(pool, 5, replace=False)
            chances = self.release.tracer.items[places].chance(ability[number] + self._oddness[places] + 0.5)
            records += self._sitting(chapter, places.tolist(), (self._rng.random(5) < chances).tolist(), days_ago)
        return records

    def _sitting(self, chapter: str, places: list[int], verdicts: list[bool], days_ago: int) -> list[Record]:
        shared = {"course": COURSE, "sitting": new_id(), "time": time.time() - 60 - min(days_ago, 900) * 86_400}
        answers = [
            Answer(
                id=new_id(),
                position=position,
                question=self._responses[place][0].id,
                version=self._responses[place][0].version,
                release=self.release.id,
                response=self._responses[place][1][correct],
                correct=correct,
                seconds=self._random.uniform(5, 60),
                **shared,
            )
            for position, (place, correct) in enumerate(zip(places, verdicts, strict=True))
        ]
        end = SittingEnd(id=new_id(), chapter=chapter, right=sum(verdicts), asked=5, **shared)
        return [*answers, end, Suggested(id=new_id(), chapters=("ratio", "area", "lines"), **shared)]
