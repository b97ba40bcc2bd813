"""What the demo's tutor has set: a pre-test, homework and a post-test that are over, and work for now and to come."""

from irt.tracer import DAY
from notions.advice.planning.plan import chapter_goal, goal_of_test
from notions.learner.assignment import Kind
from notions.learner.records import Record
from notions.learner.state import Learner
from notions.plain import fingerprint
from server.accounts.models import User
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.insights.outcomes.contacts import note_contact
from server.run.demo.students import SimulatedStudent
from server.web.templatetags.school_time import at_school

_HOUR = 3600
_CHAPTERS = ["percent-change", "averages"]
_LESSONS = (1.4, 0.4)  # what a student gains on each chapter's notions: one lesson went well, the other less so
_LENGTH = 12

# By a student's number in the class.
_MISSES_THE_POST_TEST, _OFFLINE, _LATE = 7, 19, 12
_HAS_DONE_THE_OPEN_WORK = range(2, 31, 2)
_AIMS_AT = {1: "lines", 5: "pythagoras", 9: "quadratics"}
_TOLD_TO_PREPARE = (3, 13, 17)  # for the open test


class Term:
    def __init__(self, school_class: SchoolClass, course: Course, now: float) -> None:
        self.now, self._class, self._course = now, school_class, course
        past = {"chapters": _CHAPTERS, "everyone": False}  # the demo's own student joined later
        self._pre = self._set("Percentages and averages: pre-test", Kind.TEST, -17, 1, length=_LENGTH, **past)
        self._homework = self._set("Percentages and averages: homework", Kind.CHAPTERS, -12, 7, **past)
        self._post = self._set(
            "Percentages and averages: post-test", Kind.TEST, -4, 1, length=_LENGTH, follows=self._pre, **past
        )
        self._test = self._set("Ratio and equations: check-up", Kind.TEST, -1, 30, chapters=["ratio", "equations"])
        self._chapter = self._set("This week’s chapter", Kind.CHAPTERS, -2, 30, chapters=["circles"])
        self._next = self._set("Next week’s chapter", Kind.CHAPTERS, 5, 25, chapters=["lines"], everyone=False)

    def follow(
        self, student: User, number: int, simulated: SimulatedStudent, learner: Learner, quizzes: list[float]
    ) -> list[Record]:
        """One student's records: the set work, between quizzes of their own at the times `quizzes`; and any goal."""
        everything = (self._pre, self._homework, self._post, self._test, self._chapter, self._next)
        student.chosen_for.add(*(each for each in everything if not each.everyone))
        if number != _OFFLINE:
            note_contact(student.pk, [each.as_given() for each in everything], self.now)
        records: list[Record] = []
        for assignment, time in self._diary(number):
            own = list(simulated.study(learner, [each for each in quizzes if learner.latest < each < time]))
            learner = learner.after(own)
            if assignment is self._homework:
                for chapter, gain in zip(_CHAPTERS, _LESSONS, strict=True):
                    for notion in learner.release.outline.graph.chapters[chapter].expected:
                        simulated.learn(notion, gain)
            taken = simulated.take(assignment.as_given(), learner, time)
            learner = learner.after(taken)
            records += own + taken
        return records + self._goals(number)

    def _goals(self, number: int) -> list[Record]:
        id, time = fingerprint(["goal", number], 32), self.now - _HOUR
        if number in _AIMS_AT:
            return [chapter_goal(id, self._course.slug, time, _AIMS_AT[number])]
        return [goal_of_test(id, self._test.as_given(), time, by_tutor=True)] if number in _TOLD_TO_PREPARE else []

    def _diary(self, number: int) -> list[tuple[Assignment, float]]:
        done = [self._pre, self._homework]
        if number not in (_MISSES_THE_POST_TEST, _OFFLINE):
            done.append(self._post)
        if number in _HAS_DONE_THE_OPEN_WORK:
            done += [self._chapter, self._test]
        return [
            (each, each.opens + (DAY - 120 if (each, number) == (self._post, _LATE) else _HOUR + 20 * number))
            for each in done
        ]

    def _set(self, title: str, kind: Kind, opens: float, lasts: float, **fields: object) -> Assignment:
        """`opens` and `lasts` are in days. The id seeds the first question, so it is the same in every demo."""
        start = at_school(self.now + opens * DAY).replace(hour=9, minute=0, second=0, microsecond=0).timestamp()
        times = {"opens": start, "closes": start + lasts * DAY}
        assignment = self._course.assignments.create(
            id=fingerprint(title, 32), title=title, kind=kind, **times, **fields
        )
        assignment.classes.add(self._class)
        return assignment
