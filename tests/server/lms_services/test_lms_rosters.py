import json

import pytest

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.integrations.lms.models import Context
from server.integrations.lms.services.jobs import serve_platforms
from server.integrations.lms.services.models import Roster
from tests.platform import INSTRUCTOR
from tests.platform_services import MEMBERSHIP, member

STUDENTS = ["Bo", "Cy", "Di", "Ed", "Flo", "Gus"]
EVERYONE = [*STUDENTS, "ada"]  # who did not come from the LMS


@pytest.fixture
def read(lms, later):
    """Call it for the class's students, an hour on."""
    Context.objects.update(members_url=lms.members_url)
    lms.members = [*(member(name.lower()) for name in STUDENTS), member("teacher", INSTRUCTOR)]

    def students():
        later(3601)
        serve_platforms.call()
        return sorted(lms.context.school_class.students.values_list("name", flat=True))

    return students


@pytest.mark.parametrize(
    "header",
    [
        '<{}>; rel="next"',
        "<{}>;REL=Next",
        '</Course/Members?a=1,2>; rel="first"; title="rel=next, <b>", <{}>; type="x"; rel="next last"',
    ],
)
def test_every_page_is_read_whatever_the_form_of_its_link(lms, read, header):
    lms.link_header = header
    assert read() == EVERYONE
    assert [each.name for each in lms.context.school_class.tutors] == ["Teacher"]
    serve_platforms.call()
    assert lms.requests == ["token"] + ["members"] * 4


def test_people_go_by_their_id_and_only_active_students_and_teachers_get_in(lms, read, enter, cinq):
    launched = enter("bo")
    cinq("erase-student", enter("cy").username, "--yes")
    lms.members = [
        member("bo", name="Bo Renamed"),
        member("cy"),
        member("di", status="Inactive"),
        member("ed", status="Active"),
        member("ed", status="Inactive"),
        member("parent", "http://purl.imsglobal.org/vocab/lis/v2/membership#Mentor"),
        {"user_id": 17, "roles": ["Learner"], "given_name": "Flo", "email": "flo@school.example"},
    ]
    assert read() == ["Bo Renamed", "Ed", "Flo", "ada"]
    assert User.objects.get(name="Bo Renamed") == launched
    assert not User.objects.exclude(email="").exists()


def test_an_inactive_member_leaves_at_once_and_a_missing_one_at_the_second_reading(lms, read):
    read()
    lms.members[0]["status"] = "Inactive"
    cy, _di = lms.members.pop(1), lms.members.pop(1)
    assert read() == EVERYONE[1:]
    lms.members.append(cy)
    assert read() == ["Cy", "Ed", "Flo", "Gus", "ada"]
    assert User.objects.filter(name__in=["Bo", "Di"]).count() == 2


def test_a_teacher_who_is_made_a_student_stops_being_the_tutor(lms, read):
    read()
    lms.members[-1] = member("teacher")
    assert "Teacher" in read()
    assert not lms.context.school_class.tutors.exists()


def page(*members, **more):
    return json.dumps({"members": members} | more)


@pytest.mark.parametrize(
    ("replies", "words"),
    [
        ([(200, {}, page())], "lists no student"),
        ([(200, {}, page(member("teacher", INSTRUCTOR)))], "lists no student"),
        ([None, (200, {}, page())], "no longer lists 5 people"),
        ([None, None, (500, {}, "")], "fault of its own"),
        ([None, None, (200, {}, "{}")], "other than a whole list"),
        ([None, None, (200, {}, page(member("flo"))[:-9])], "other than a whole list"),
        ([None, None, (200, {"Link": "<?From=2>; rel=next"}, page())], "does not come to an end"),
        ([lambda request: (200, {"Link": f"<//me@{request.headers['Host']}/>; rel=next"}, page())], "another site"),
        ([(200, {}, page(member("zed"), context={"id": "other"}))], "another course"),
        ([(404, {}, "")], "no longer has this course"),
    ],
)
def test_a_list_that_is_empty_or_cut_short_takes_nobody_out(lms, read, client, replies, words):
    read()
    client.force_login(User.objects.get(role=Role.TUTOR))
    address = f"/classes/{lms.context.school_class_id}/lms/"
    for _reading in range(2):
        lms.mishaps["members"] = list(replies)
        client.post(address)
        assert read() == EVERYONE
        assert words in client.get(address).text
    client.post(address)
    assert (read(), Roster.objects.get().trouble) == (EVERYONE, "")


def test_grades_go_although_the_lms_keeps_its_names_to_itself(lms, read, enter, phone_of, quiz, client):
    lms.allowed.remove(MEMBERSHIP)
    phone_of(enter("bo").username).sync(*quiz("10000"))
    assert (read(), len(lms.posted)) == (["Bo", "ada"], 1)
    for _hour in range(4):
        read()
    client.force_login(enter("teacher", Role.TUTOR))
    assert (address := f"/classes/{lms.context.school_class_id}/lms/") in client.get("/").text
    assert "gave Cinq no access" in client.get(address).text


def test_an_archived_class_is_not_read(lms, read):
    SchoolClass.objects.update(archived=True)
    assert (read(), lms.requests) == (["ada"], [])
