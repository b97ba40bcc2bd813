"""Signing in, and who sees what."""

import hashlib

import pytest

from server.accounts.models import Device, User
from server.classes.models import SchoolClass
from server.courses.drafts import find_course
from server.courses.models import Course
from server.releases.models import live_release


def sign_in(client, username, password):
    return client.post("/api/sign-in", {"username": username, "password": password}, content_type="application/json")


def sync_status(client, token):
    headers = {"Authorization": f"Bearer {token}"}
    return client.post("/api/sync", {"clock": 0}, content_type="application/json", headers=headers).status_code


@pytest.fixture
def password(cinq):
    return cinq("add-user", "Zoë")["password"]


def test_only_hashes_of_tokens_and_passwords_are_stored(client, password):
    token = sign_in(client, "zoë", password).json()["token"]
    assert sync_status(client, token) == 200
    assert Device.objects.get().token_hash == hashlib.sha256(token.encode()).hexdigest()
    assert sync_status(client, Device.objects.get().token_hash) == 401
    assert User.objects.get().password.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")


def test_names_are_one_after_case_and_unicode_folding(cinq, client, password):
    assert sign_in(client, " ZOE\u0308 ", password).json()["name"] == "Zoë"
    assert "is taken" in cinq.refusal("add-user", "ZOË")


def test_a_wrong_password_and_an_unknown_name_get_the_same_reply(client, password):
    wrong, unknown = sign_in(client, "zoë", "guess"), sign_in(client, "nobody", password)
    assert (wrong.status_code, wrong.json()) == (401, unknown.json())


@pytest.mark.parametrize("odd", ["a\0", "\ud800", "a" * 2000, None, ["zoë"]], ids=range(5))
def test_odd_credentials_are_refused(client, password, odd):
    assert sign_in(client, odd, password).status_code == 422
    assert sign_in(client, "zoë", odd).status_code in (401, 422)


@pytest.mark.parametrize("role", ["expert", "tutor", "admin"])
def test_staff_get_no_device_token(cinq, client, role):
    assert sign_in(client, **cinq("add-user", "staff", "--role", role)).status_code == 403
    assert not Device.objects.exists()


def test_signing_out_revokes_one_device_and_a_new_password_all(cinq, client, password):
    first, second = (sign_in(client, "zoë", password).json()["token"] for _ in range(2))
    assert client.post("/api/sign-out", headers={"Authorization": f"Bearer {first}"}).status_code == 204
    assert [sync_status(client, token) for token in (first, second)] == [401, 200]
    new = cinq("reset-password", "zoë")["password"]
    assert sync_status(client, second) == 401
    assert [sign_in(client, "zoë", each).status_code for each in (password, new)] == [401, 200]


def test_a_disabled_account_loses_its_devices(client, password):
    token = sign_in(client, "zoë", password).json()["token"]
    User.objects.update(is_active=False)
    assert (sync_status(client, token), sign_in(client, "zoë", password).status_code) == (401, 401)


def test_a_typed_password_must_not_be_common_and_is_never_printed(cinq, client):
    assert "too common" in cinq.run("add-user", "ada", "--ask-password", input="password\n" * 2).stderr
    assert "plum tree" not in cinq.run("add-user", "ada", "--ask-password", input="plum tree house\n" * 2).output
    assert sign_in(client, "ada", "plum tree house").status_code == 200


@pytest.fixture
def district(cinq, sums, folder):
    for course in ("shapes", "puzzles"):
        cinq("import", folder, "--course", course)
        cinq("publish", course)
    cinq("open", "puzzles")
    cinq("add-class", "8B", "--grade", 8, "--course", "shapes")
    cinq("add-user", "loner")
    cinq("add-user", "tutor", "--role", "tutor", "--class", "7A")
    cinq("add-user", "expert", "--role", "expert", "--course", "shapes")
    cinq("add-user", "admin", "--role", "admin")


def test_each_role_sees_only_what_it_was_given(district):
    seen = {
        user.username: (
            sorted(course.slug for course in Course.objects.visible_to(user)),
            sorted(each.name for each in SchoolClass.objects.visible_to(user)),
        )
        for user in User.objects.all()
    }
    assert seen == {
        "ada": (["puzzles", "sums"], []),
        "loner": (["puzzles"], []),
        "tutor": (["sums"], ["7A"]),
        "expert": (["shapes"], []),
        "admin": (["puzzles", "shapes", "sums"], ["7A", "8B"]),
    }


def test_a_student_is_offered_and_served_only_their_courses(district, phone, client):
    ours, theirs = (live_release(find_course(course)).digest for course in ("sums", "shapes"))
    assert {offer["course"] for offer in phone.sync()["courses"]} == {"sums", "puzzles"}
    assert hashlib.sha256(phone.part("sums", ours).getvalue()).hexdigest() == ours
    assert [phone.part(course, theirs).status_code for course in ("shapes", "sums")] == [404, 404]
    assert phone.part("sums", "not-a-digest").status_code == 422
    assert client.get(f"/api/courses/sums/parts/{ours}").status_code == 401


def test_leaving_a_class_or_closing_a_course_withdraws_it(cinq, district, phone):
    cinq("enrol", "7a", "ada", "--undo")
    cinq("open", "puzzles", "--undo")
    assert phone.sync()["courses"] == []


def test_a_chosen_grade_counts_only_without_a_class(cinq, phone, phone_of):
    cinq("add-user", "loner")
    assert [phone_of("loner").sync(**fields)["grade"] for fields in ({}, {"grade": 9}, {})] == [None, 9, 9]
    assert phone.sync(grade=9)["grade"] == 7
