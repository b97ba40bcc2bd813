"""What each platform does of its own, and what Cinq then tells the tutor."""

import pytest
from django.test import Client
from django.utils import timezone

from server.accounts.models import Role, User
from server.integrations.lms.models import Context
from server.integrations.lms.services.jobs import serve_platforms
from tests.platform_services import COLUMNS, RESULT, SCORE, member


@pytest.fixture(autouse=True)
def with_every_service(lms, sums):
    lms.context.platform.courses.add(sums)
    Context.objects.update(scopes=[SCORE, RESULT, COLUMNS], members_url=lms.members_url, columns_url=lms.columns_url)
    lms.members = [member("zoe"), member("teacher")]


def test_a_non_editing_teacher_whom_moodle_lists_as_a_learner_has_one_account_and_stays_the_tutor(lms, enter, later):
    serve_platforms.call()
    User.objects.filter(pk=enter("teacher", Role.TUTOR).pk).update(last_login=timezone.now())
    later(3601)
    serve_platforms.call()
    assert [each.role for each in User.objects.filter(name="Teacher", classes=lms.context.school_class)] == ["tutor"]
    assert User.objects.filter(name="Teacher").count() == 1


@pytest.mark.parametrize("is_canvas", [False, True])
def test_a_typed_grade_stands_and_the_page_says_whether_sending_cinqs_changed_it(lms, enter, phone_of, quiz, is_canvas):
    lms.is_canvas, lms.typed["1", "zoe"] = is_canvas, 0.05
    (tutor := Client()).force_login(teacher := enter("teacher", Role.TUTOR))
    page = f"/classes/{teacher.classes.get().pk}/lms/"
    phone_of(enter("zoe").username).sync(*quiz("11100"))
    serve_platforms.call()
    assert (lms.typed, "shows another grade" in tutor.get(page).text) == ({("1", "zoe"): 0.05}, True)
    tutor.post(page, {"action": "overwrite"})
    serve_platforms.call()
    assert (bool(lms.typed), "shows another grade" in tutor.get(page).text, lms.attempts) == (
        not is_canvas,
        not is_canvas,
        0,
    )


def test_an_activity_that_nobody_has_opened_gets_its_grades(lms, enter, phone_of, quiz):
    lms.columns = [{"id": lms.line_item("2"), "resourceLinkId": 2, "tag": "course=sums&chapter=times"}]
    phone_of(enter("zoe").username).sync(*quiz("11111", chapter="times"))
    serve_platforms.call()
    assert list(lms.gradebook) == [("2", "zoe")]
