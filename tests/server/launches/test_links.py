"""Choosing content in the LMS, and opening what was chosen."""

import re
import time
from html import unescape

import pytest
from django.test import Client

from notions.learner.assignment import Kind
from server.accounts.models import User
from server.assignments.setting import Terms
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.integrations.lms.models import Context, Link
from tests.assigning import set_assignment
from tests.platform import DEEP_LINKING, GRADES, INSTRUCTOR, LEARNER, LTI, ROSTER, verified


def set_test(course, class_name):
    classes = [SchoolClass.objects.get(name=class_name)]
    return set_assignment(course, Kind.TEST, Terms(chapters=["adding"], classes=classes, opens=0, title=class_name))


def reply_to(lms, teacher, *offers, **settings):
    page = lms.launch(teacher, lms.deep_linking("teacher", **settings))["Location"]
    returning = teacher.post(page, {"offer": offers})
    if returning.status_code != 200:
        return returning.status_code
    assert f'action="{lms.address}/return?course=7"' in returning.text
    token = unescape(re.search('name="JWT" value="(.*?)"', returning.text)[1])
    return verified(token, Client().get("/lms/keys/").json())


def test_a_chosen_chapter_and_test_open_for_a_student_and_keep_their_gradebook_columns(lms, teacher, sums, client):
    test = set_test(sums, "Maths 7")
    offers = "course=sums&chapter=adding", f"course=sums&test={test.pk}"
    reply = reply_to(lms, teacher, *offers, accept_multiple=True, data="opaque")
    assert (reply["iss"], reply["aud"], reply[DEEP_LINKING + "data"]) == (lms.client_id, [lms.issuer], "opaque")
    assert (reply[LTI + "message_type"], reply[LTI + "deployment_id"]) == ("LtiDeepLinkingResponse", lms.deployment)
    assert reply["iat"] <= time.time() < reply["exp"]
    goals = [f"/play/sums/task/?assignment={test.pk}", "/play/sums/chapter/?chapter=adding"]
    for key, item, goal in zip("12", reply[DEEP_LINKING + "content_items"], goals, strict=True):
        assert (item["type"], item["url"]) == ("ltiResourceLink", "http://testserver/lms/launch/")
        assert item["lineItem"]["scoreMaximum"] == 100
        services = {
            GRADES: {"lineitem": f"{lms.address}/{key}"},
            ROSTER: {"context_memberships_url": f"{lms.address}/members"},
        }
        assert lms.launch(client, lms.message("pupil", link=key, custom=item["custom"]) | services).url == goal
        assert client.get(goal).status_code == 200
        theirs = lms.launch(teacher, lms.message("teacher", INSTRUCTOR, link=key, custom=item["custom"]))
        assert teacher.get(theirs.url).status_code == 200
    links = Link.objects.filter(course=sums).order_by("key").values_list("chapter", "assignment", "line_item")
    assert list(links) == [("", test.pk, f"{lms.address}/1"), ("adding", None, f"{lms.address}/2")]
    assert Context.objects.get().members_url == f"{lms.address}/members"


def test_the_reply_keeps_to_what_the_platform_accepts(lms, teacher, client):
    reply = reply_to(lms, teacher, "course=sums&chapter=adding", accept_lineitem=False)
    assert DEEP_LINKING + "data" not in reply
    assert "lineItem" not in reply[DEEP_LINKING + "content_items"][0]
    assert reply_to(lms, teacher, "course=sums&chapter=adding", "course=sums", accept_multiple="false") == 400
    for wrong in ({"deep_link_return_url": "javascript:alert(1)"}, {"accept_types": ["file"]}):
        assert lms.launch(client, lms.deep_linking("teacher", **wrong)).status_code == 401
    assert lms.launch(client, lms.deep_linking("pupil", LEARNER)).status_code == 403


@pytest.fixture
def shapes(cinq, folder, edit):
    """A course that is open to the school, but that the platform is not allowed."""
    edit("course.toml", "Arithmetic", "Geometry")
    cinq("import", folder, "--course", "shapes")
    cinq("publish", "shapes")
    Course.objects.filter(slug="shapes").update(open=True)


def test_a_teacher_gets_only_the_platforms_courses_and_their_own_classs_tests(lms, teacher, sums, shapes):
    foreign = set_test(sums, "7A")
    for page in (lms.deep_linking("teacher"), lms.message("teacher", INSTRUCTOR, context="new")):
        shown = teacher.get(goal := lms.launch(teacher, page).url).text
        assert ("Arithmetic" in shown, "Geometry" in shown, foreign.pk in shown) == (True, False, False)
    assert teacher.post(goal, {"name": "New", "grade": 7, "course": "shapes"}).status_code == 400
    assert list(Course.objects.given_by(User.objects.get(name="Teacher"))) == [sums]
    assert reply_to(lms, teacher, "course=shapes") == reply_to(lms, teacher, f"course=sums&test={foreign.pk}") == 400
    for edited in ({"course": "shapes"}, {"course": "sums", "test": foreign.pk}, {"course": "sums", "chapter": "x"}):
        assert lms.launch(teacher, lms.message("teacher", INSTRUCTOR, custom=edited)).status_code == 403
    assert list(SchoolClass.objects.get(name="Maths 7").courses.all()) == [sums]
    assert not Link.objects.exclude(course=None).exists()
