"""An admin's pages for staff, courses, students and the app."""

import csv
import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.traces.models import Record


@pytest.fixture
def head(cinq, sums, client):
    cinq("add-user", "head", "--role", "admin")
    client.force_login(user("head"))
    return client


def user(username):
    return User.objects.get(username=username)


def save(client, address, **changed):
    """As a browser does: the form that the page shows, with some changes."""
    return client.post(address, client.get(address).context["form"].initial | changed | {"sure": ""})


def page_of(username):
    return f"/school/staff/member/?member={user(username).pk}"


def table(reply):
    return list(csv.reader(io.StringIO(reply.content.decode("utf-8-sig"))))[1:]


def test_a_new_tutor_signs_in_with_the_password_shown_and_has_their_course_and_class(head, sums):
    typed = {"name": "=Tutor", "username": "Tutor", "courses": [sums.pk], "classes": [sums.classes.get().pk]}
    reply = save(head, "/school/staff/new/", **typed)
    assert "no-store" in reply["Cache-Control"]
    assert Client().login(username="tutor", password=re.search('id="password">(.*?)<', reply.text)[1])
    assert list(Course.objects.given_by(user("tutor"))) == [sums]
    assert table(head.get("/school/staff/?csv"))[0] == ["'=Tutor", "tutor", "", "tutor", "yes", "Arithmetic", "7A"]
    again = save(head, "/school/staff/new/", **typed | {"username": "TUTOR"})
    assert (again.status_code, "is taken" in again.text, 'value="=Tutor"' in again.text) == (400, True, True)
    assert save(head, "/school/staff/new/", name="X", username="x", role="student").status_code == 400


def test_a_new_role_suspends_the_old_ones_rights_and_a_leaver_is_signed_out(cinq, head, sums):
    cinq("add-user", "tutor", "--role", "tutor", "--class", "7A", "--course", "sums")
    (theirs := Client()).force_login(user("tutor"))
    assert save(head, page_of("tutor"), role="expert").status_code == 302
    assert (sums.classes.get().tutors.count(), theirs.get("/classes/").status_code) == (0, 403)
    assert theirs.get("/studio/").status_code == 200
    save(head, page_of("tutor"), role="tutor")
    assert list(sums.classes.get().tutors) == [user("tutor")]
    for active in False, True:
        save(head, page_of("tutor"), active=active)
    assert theirs.get("/classes/").status_code == 302


def test_the_last_admin_cannot_lock_themselves_out(cinq, head):
    cinq("add-user", "deputy", "--role", "admin")
    assert save(head, page_of("deputy"), active=False).status_code == 302
    for change in {"active": False}, {"role": "tutor"}:
        reply = save(head, page_of("head"), name="Changed", **change)
        assert (reply.status_code, "only admin" in reply.text) == (400, True)
    assert head.post(f"/school/staff/password/?member={user('head').pk}")["Location"] == "/account/"
    assert head.post(f"/school/students/erase/?student={user('head').pk}", {"username": "head"}).status_code == 404
    assert (user("head").name, head.get("/school/staff/").status_code) == ("head", 200)
    save(head, page_of("deputy"), active=True)
    assert save(head, page_of("head"), role="tutor")["Location"] == "/"


def test_a_form_left_open_does_not_take_a_tutor_out_of_their_new_or_archived_class(cinq, head):
    cinq("add-class", "Old", "--grade", 7)
    cinq("add-user", "tutor", "--role", "tutor", "--class", "Old")
    SchoolClass.objects.filter(name="Old").update(archived=True)
    opened = head.get(page_of("tutor")).context["form"].initial
    cinq("enrol", "7A", "tutor")
    assert head.post(page_of("tutor"), opened | {"name": "Renamed"}).status_code == 302
    assert (user("tutor").name, user("tutor").classes.count()) == ("Renamed", 2)
    stale = head.post(page_of("tutor"), again := opened | {"name": "Mine"})
    assert (stale.status_code, "Name: “Renamed”" in stale.text) == (409, True)
    assert head.post(page_of("tutor"), again | {"seen": stale.context["form"]["seen"].value()}).status_code == 302
    assert (user("tutor").name, user("tutor").classes.count()) == ("Mine", 2)


def test_an_admin_makes_a_course_and_says_who_edits_and_tutors_it(cinq, head):
    for role in "expert", "tutor":
        cinq("add-user", role, "--role", role)
    address = head.post("/school/courses/", {"title": "Géométrie", "language": "fr"})["Location"]
    assert not Course.objects.given_by(user("tutor")).exists()
    assert save(head, address, experts=[user("ada").pk]).status_code == 400
    save(head, address, experts=[user("expert").pk], tutors=[user("tutor").pk], open=True)
    assert table(head.get("/school/courses/?csv"))[1] == ["Géométrie", "geometrie", "no", "yes", "expert", "tutor", ""]


def test_an_answer_that_arrives_after_a_course_was_closed_is_still_graded(cinq, head, phone_of, answer):
    cinq("add-user", "visitor")
    save(head, "/school/courses/course/?course=sums", open=True)
    (phone := phone_of("visitor")).sync(answer())
    save(head, "/school/courses/course/?course=sums", open=False)
    phone.sync(answer("adding-1", position=1))
    assert Record.objects.filter(correct=True).count() == 2


def test_search_sets_aside_case_accents_and_the_order_of_words(cinq, head):
    cinq("add-user", "pupil", "--name", "Éloïse Müller")
    assert [row[1] for row in table(head.get("/school/students/?csv&q=MULLER+elo"))] == ["pupil"]
    assert [row[1] for row in table(head.get("/school/students/?csv&classless=on"))] == ["pupil"]
    assert table(head.get("/school/students/?csv"))[0] == ["ada", "ada", "7A", "person"]
    assert "No student matches" in head.get("/school/students/?q=head").text


def test_a_student_is_exported_then_erased_and_their_late_upload_revives_nobody(cinq, head, phone, answer):
    phone.sync(answer())
    whom = f"?student={phone.user.pk}"
    assert head.post(f"/school/students/reset-code/{whom}").status_code == 200
    assert head.get(f"/school/students/export/{whom}").json() == cinq("export-student", "ada")
    assert head.post(f"/school/students/erase/{whom}", {"username": "ben"}).status_code == 400
    assert head.post(f"/school/students/erase/{whom}", {"username": "Ada"}).status_code == 302
    late = phone.post({"clock": 0, "records": [answer()]})
    assert (late.status_code, late.json()["erased"], Record.objects.count()) == (410, phone.user.public_id.hex, 0)


@pytest.mark.parametrize("number", ["", "x", "²", "9" * 30, "%00"])
def test_a_number_that_names_nobody_is_not_found(head, number):
    for page in "staff/member/?member", "students/student/?student", "courses/course/?course":
        assert head.get(f"/school/{page}={number}").status_code == 404


def test_an_uploaded_apk_is_offered_and_a_bad_one_leaves_it_there(head):
    with zipfile.ZipFile(apk := io.BytesIO(), "w") as archive:
        archive.writestr("AndroidManifest.xml", b"\x03\x00\x08\x00")
        archive.writestr("classes.dex", bytes(3_000_000))
    assert head.post("/school/app/", {"apk": SimpleUploadedFile("cinq.apk", apk.getvalue())}).status_code == 302
    refused = head.post("/school/app/", {"apk": SimpleUploadedFile("cut.apk", apk.getvalue()[:999])})
    assert (refused.status_code, "“cut.apk” is not an APK" in refused.text) == (400, True)
    assert Client().get("/join/app/cinq.apk").getvalue() == apk.getvalue()


def test_the_lists_ask_no_more_of_the_database_as_the_school_grows(cinq, head, sums):
    def counts():
        for page in "staff/", "staff/new/", "students/", "students/?csv", "courses/", "courses/course/?course=sums":
            with CaptureQueriesContext(connection) as queries:
                head.get(f"/school/{page}")
            yield len(queries)

    before = list(counts())
    cinq("add-class", "7B", "--grade", 7, "--course", "sums")
    made = User.objects.bulk_create(User(username=f"{role}{n}", role=role) for role in Role for n in range(20))
    SchoolClass.objects.get(name="7B").members.add(*(each for each in made if each.role in ("student", "tutor")))
    assert list(counts()) == before
