"""What the form holds before the tutor has typed anything."""

from datetime import timedelta
from typing import Any

from server.assignments.models import LONGEST_TITLE, Assignment
from server.classes.models import SchoolClass
from server.web.templatetags.school_time import at_school
from server.web.tutor.assignments.form import time_field

_TIME_TO_STUDY = timedelta(weeks=2)


def for_an_edit(assignment: Assignment) -> dict[str, Any]:
    return {
        "id": assignment.pk,
        "seen": assignment.revision,
        "title": assignment.title,
        "chapters": assignment.chapters,
        "opens": time_field(assignment.opens),
        "closes": time_field(assignment.closes),
        "length": assignment.length,
        "minutes": assignment.minutes,
        "who": "everyone" if assignment.everyone else "chosen",
        "classes": list(assignment.classes.values_list("pk", flat=True)),
        "chosen": list(assignment.chosen.values_list("pk", flat=True)),
    } | _extra_time_of(assignment)


def for_a_new_one(new: Assignment, school_class: SchoolClass, now: float) -> dict[str, Any]:
    """The students who had extra time in the class's last test are offered it again."""
    if new.follows:
        return _for_a_post_test(new.follows, now) | {"id": new.pk, "seen": None}
    last = school_class.assignments.filter(kind=new.kind, withdrawn=False).order_by("-opens").first()
    return {"id": new.pk, "length": new.length} | (_extra_time_of(last) if last else {})


def _for_a_post_test(pre_test: Assignment, now: float) -> dict[str, Any]:
    """The same hour two weeks on, unless the pre-test is over: then it opens at once."""
    opens, closes = (
        None if time is None else (at_school(time) + _TIME_TO_STUDY).timestamp()
        for time in (pre_test.opens, pre_test.closes)
    )
    if pre_test.as_given().is_late(now) or (opens or 0) < now:
        opens = closes = None
    title = f"Post-test: {pre_test.title.removeprefix('Pre-test: ')}"[:LONGEST_TITLE]
    return for_an_edit(pre_test) | {"title": title, "opens": time_field(opens), "closes": time_field(closes)}


def _extra_time_of(assignment: Assignment) -> dict[str, int]:
    return {f"extra-{student}": minutes for student, minutes in assignment.extra_minutes().items()}
