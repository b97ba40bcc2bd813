"""Problems in several parts. Each part is a question, and names the part before it."""

from collections.abc import Iterable, Iterator, Sequence

from notions.course.question import Question


def parts_before(question: Question, among: Iterable[Question]) -> list[Question]:
    """From the first, with the question's own numbers. It stops at a part that is missing, or that it has met."""
    others, parts = {each.id: each for each in among if each.id != question.id}, []
    while part := others.pop(question.after, None):
        is_shared = part.variation and question.variant in part.variation.by_name
        parts.append(question := part.as_variant(question.variant) if is_shared else part)
    return parts[::-1]


def faults_of_parts(chapter: Sequence[Question]) -> Iterator[tuple[Question, str]]:
    """Each part that could not be asked after the one that it names, and why."""
    named = {question.id: question for question in chapter}
    for part in (question for question in chapter if question.after):
        before, opening = named.get(part.after), f"it comes after “{part.after}”, which "
        if not before:
            yield part, opening + "is not a question of its chapter."
        elif before.kind == "card":
            yield part, opening + "is a card."
        elif (before.reserved, before.sealed) != (part.reserved, part.sealed):
            yield part, opening + "is not kept for tests in the same way. Reserve or seal all the parts, or none."
        elif before.variation and not (
            part.variation and part.variation.by_name.keys() <= before.variation.by_name.keys()
        ):
            yield part, opening + "is asked with other numbers. Give both the same variables and conditions."
        elif any(each.after == part.id for each in parts_before(part, chapter)):
            yield part, opening + "itself comes after it."
