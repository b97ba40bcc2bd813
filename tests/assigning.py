"""Sets an assignment as a tutor's form would, with no form."""

from server.assignments.models import Assignment
from server.assignments.setting import save


def set_assignment(course, kind, terms, follows=None):
    return save(Assignment(course=course, kind=kind, follows=follows), terms)
