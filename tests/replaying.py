"""A student as the server knows them."""

from server.classes.enrolment import grade_of
from server.traces.learners import live, replayed


def learner_of(student, course):
    return replayed(student.pk, live(course), grade_of(student.pk)).learner
