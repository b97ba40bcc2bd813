"""Problems in several parts. Each part is a question, and names the part before it."""

from collections.abc import Iterable

from notions.course.question import Question


def parts_before(question: Question, among: Iterable[Question]) -> list[Question]:
    """From the first. It stops at a part that is not among them, or that it has already met."""
    others, parts = {each.id: each for each in among if each.id != question.id}, []
    while part := others.pop(question.after, None):
        parts.append(question := part)
    return parts[::-1]
