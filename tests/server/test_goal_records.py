"""A goal that a phone sends."""

import pytest

from notions.learner.records import new_id


def goal(answer, **fields):
    like = answer()
    return {
        "kind": "goal",
        "id": new_id(),
        "course": like["course"],
        "time": like["time"],
        "chapters": ["adding"],
    } | fields


def test_a_student_cannot_pass_a_goal_off_as_their_tutors(phone, answer):
    phone.sync(goal(answer, by_tutor=True))
    (stored,) = phone.sync()["records"]
    assert (stored["chapters"], stored.get("by_tutor", False)) == (["adding"], False)


@pytest.mark.parametrize(("field", "value"), [("due", 1e300), ("due", -1), ("assignment", "soon"), ("chapters", 3)])
def test_a_goal_that_cannot_be_shown_is_refused_with_the_reason(phone, answer, field, value):
    (verdict,) = phone.sync(goal(answer, **{field: value}))["verdicts"]
    assert verdict["status"] == "refused"
    assert verdict["reason"].startswith(field)
