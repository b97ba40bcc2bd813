"""Accounts, roles, classes and sessions that come of a launch."""

from django.contrib.sessions.models import Session
from django.test import Client

from server.accounts.models import User
from server.classes import editing
from server.classes.models import SchoolClass
from server.integrations.lms import models
from tests.platform import INSTRUCTOR, LEARNER, LTI, Platform

VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2/"


def account(subject, role="student"):
    return User.objects.get(identities__subject=subject, identities__role=role)


def signed_in(browser):
    return getattr(browser.get("/account/").wsgi_request.user, "name", None)


def test_a_teacher_sets_the_class_up_once_and_students_then_join_it(lms, client):
    early = lms.launch(client, lms.message("pupil"))
    assert (early.status_code, "not ready yet" in early.text, models.Identity.objects.count()) == (403, True, 0)
    page = lms.launch(client, lms.message("teacher", INSTRUCTOR))["Location"]
    refused = client.post(page, {"name": "Set <one>", "grade": 99, "course": "sums"})
    assert (refused.status_code, "Set &lt;one&gt;" in refused.text) == (400, True)
    for _twice in range(2):
        assert client.post(page, {"name": "Maths", "grade": 8, "course": "sums"}, follow=True).status_code == 200
    assert lms.launch(client, lms.message("pupil"))["Location"] == "/play/"
    made = SchoolClass.objects.get(name="Maths")
    assert (made.grade, [each.slug for each in made.courses.all()]) == (8, ["sums"])
    assert sorted(made.members.values_list("name", "role")) == [("Pupil", "student"), ("Teacher", "tutor")]
    editing.archive(made)
    assert lms.launch(client, lms.message("pupil")).status_code == 403
    assert lms.launch(client, lms.message("teacher", INSTRUCTOR))["Location"].startswith("/lms/set-up/")


def test_an_account_goes_by_issuer_and_user_id_and_never_by_email_or_name(lms, teacher, cinq, client):
    cinq("add-user", "head", "--role", "admin")
    User.objects.filter(username="head").update(email="head@school.example")
    lms.launch(client, lms.message("1", INSTRUCTOR, "head") | {"email": "head@school.example"})
    lms.launch(client, lms.message("2", name="ada"))
    lms.launch(client, lms.message("2", name="Ada\nRenamed"))
    assert account("1", "tutor").username != "head"
    assert (account("1", "tutor").email, account("2").name) == ("", "Ada Renamed")
    assert (account("2").username == "ada", account("2").has_usable_password()) == (False, False)
    with Platform() as other:
        models.Platform.objects.create(**other.details, deployments=[other.deployment])
        other.launch(client, other.message("1", INSTRUCTOR))
    assert User.objects.filter(identities__subject="1").count() == 2


def test_only_a_role_in_the_course_counts_and_none_makes_an_admin_or_an_expert(lms, teacher):
    elsewhere = [VOCABULARY + each for each in ("system/person#Administrator", "institution/person#Instructor")]
    for subject, (roles, expected) in enumerate(
        [
            ([*elsewhere, LEARNER], ["student"]),
            ([*elsewhere, INSTRUCTOR], ["tutor"]),
            ([VOCABULARY + "membership/Instructor#TeachingAssistant"], ["tutor"]),
            ([VOCABULARY + "membership/Learner#Instructor"], ["student"]),
            (["Learner"], ["student"]),
            (elsewhere, []),
            ([VOCABULARY + f"membership#{each}" for each in ("Mentor", "ContentDeveloper", "Administrator")], []),
            ([], []),
        ]
    ):
        response = lms.launch(Client(), lms.message(str(subject)) | {LTI + "roles": roles})
        assert response.status_code == (302 if expected else 403), roles
        assert [each.role for each in User.objects.filter(identities__subject=subject)] == expected, roles
    for role in ("admin", "expert"):
        User.objects.filter(identities__subject="teacher").update(role=role)
        assert lms.launch(browser := Client(), lms.message("teacher", INSTRUCTOR)).status_code == 403
        assert signed_in(browser) is None


def test_a_teacher_who_is_made_a_student_there_stops_being_its_tutor(lms, teacher):
    lms.launch(teacher, lms.message("teacher", LEARNER))
    assert list(SchoolClass.objects.get(name="Maths 7").members.all()) == [account("teacher")]


def test_a_deactivated_person_stays_out_in_any_role(lms, teacher):
    User.objects.filter(identities__subject="teacher").update(is_active=False)
    for role in (INSTRUCTOR, LEARNER):
        assert "switched off" in lms.launch(Client(), lms.message("teacher", role)).text
    assert list(User.objects.filter(identities__subject="teacher").values_list("is_active", flat=True)) == [False]


def test_an_erased_student_comes_back_only_when_an_admin_says_so(lms, teacher, cinq, client):
    cinq("add-user", "head", "--role", "admin")
    (admin := Client()).force_login(User.objects.get(username="head"))
    readmit = f"/school/platforms/readmit/?platform={lms.row.pk}"
    for _again in range(2):
        assert lms.launch(client, lms.message("pupil")).status_code == 302
        assert admin.post(readmit, {"subject": "pupil"}).status_code == 400
        cinq("erase-student", account("pupil").username, "--yes")
        assert "was erased" in lms.launch(client, lms.message("pupil")).text
        assert not models.Identity.objects.filter(subject="pupil").exists()
        assert admin.post(readmit, {"subject": "pupil"}).status_code == 302


def test_a_launch_replaces_whoever_was_signed_in_even_if_the_newcomer_is_turned_away(lms, teacher, client):
    for framed in (False, True):
        client.force_login(User.objects.get(username="ada"))
        earlier = client.session.session_key
        for name in ("First", "Second"):
            lms.launch(client, lms.message(name), framed=framed)
            assert signed_in(client) == name
        assert not Session.objects.filter(pk=earlier).exists()
        turned_away = lms.launch(client, lms.message("parent", VOCABULARY + "membership#Mentor"), framed=framed)
        assert ("Second" in turned_away.text, signed_in(client)) == (False, None)
        client.cookies.clear()


def test_a_launch_that_fails_does_not_leave_the_newcomer_in_the_last_persons_account(lms, teacher):
    for framed in (False, True):
        lms.launch(browser := Client(), lms.message("First"), framed=framed)
        assert lms.launch(browser, lms.message("Second") | {"exp": 1}, framed=framed).status_code == 401
        assert signed_in(browser) is None
    lms.launch(browser, lms.message("First"), framed=True)
    assert (browser.post("/lms/launch/", {"state": "too old"}).status_code, signed_in(browser)) == (401, None)


def test_no_link_leads_from_a_frame_to_a_tab_where_someone_else_may_be_signed_in(lms, teacher):
    for framed in (False, True):
        lms.launch(browser := Client(), lms.message("pupil"), framed=framed)
        assert ('target="_blank"' in browser.get("/play/", follow=True).text) is not framed


def test_only_a_framed_launch_gets_cookies_for_a_frame_and_only_its_platform_may_frame_it(lms, teacher):
    models.Platform.objects.create(**lms.details | {"client_id": "other", "site": "https://other.example/moodle"})
    plain = lms.launch(browser := Client(), lms.message("pupil")).cookies
    assert [plain[name]["samesite"] for name in ("sessionid", "csrftoken")] == ["Lax", "Lax"]
    page = browser.get("/account/", headers={"Sec-Fetch-Dest": "iframe"})
    assert (page["X-Frame-Options"], "frame-ancestors 'none'" in page["Content-Security-Policy"]) == ("DENY", True)

    cookies = lms.launch(browser := Client(), lms.message("pupil"), framed=True).cookies
    assert len(cookies) == 3
    for name, cookie in cookies.items():
        assert name.startswith("__Host-")
        assert {"Secure", "HttpOnly", "SameSite=None", "Partitioned"} <= set(cookie.OutputString().split("; "))
    page = browser.get("/account/")
    assert f"frame-ancestors {lms.address}" in page["Content-Security-Policy"].split("; ")
    assert "X-Frame-Options" not in page
    browser.post("/sign-out/")
    assert signed_in(browser) is None
    closed = browser.get("/sign-in/", headers={"Sec-Fetch-Dest": "iframe"}, follow=True)
    assert f"frame-ancestors {lms.address} https://other.example" in closed["Content-Security-Policy"].split("; ")
    assert "password" not in closed.text


def test_a_student_is_spoken_to_in_the_language_of_their_lms(lms, teacher, client):
    lms.launch(client, lms.message("pupil") | {LTI + "launch_presentation": {"locale": "fr-CA"}})
    assert '<html lang="fr">' in client.get("/play/", follow=True).text
