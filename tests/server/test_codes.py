"""Joining with a class code, and choosing a new password with a reset code."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from server.accounts import signing_in
from server.accounts.models import ResetCode, Role, User
from server.classes import editing, enrolment, signing_up
from server.classes.models import SchoolClass

PASSWORD = "violet ladder 9"


def post(path, client=None, **body):
    return (client or Client()).post(f"/api/{path}", body, content_type="application/json")


def verdict(reply):
    return reply.json()["reason"] if reply.status_code == 400 else reply.status_code


@pytest.fixture
def seventh(sums):
    signing_up.renew_code(school_class := SchoolClass.objects.get())
    return school_class


@pytest.fixture
def sign_up(seventh):
    usual = {"class_code": seventh.join_code, "username": "Peter", "password": PASSWORD, "name": "Peter P"}
    return lambda **changed: post("sign-up", **usual | changed)


def reset(code, username="ada", password=PASSWORD):
    return verdict(post("reset-password", username=username, reset_code=code, password=password))


def test_a_newcomer_gets_the_classs_course_and_asking_twice_makes_one_account(sign_up, seventh):
    first, again = sign_up().json(), sign_up(username="ＰＥＴＥＲ ", class_code=seventh.join_code.lower()).json()
    assert first["student"] == again["student"]
    assert {student.name for student in seventh.students} == {"Peter P", "ada"}
    assert "Arithmetic" in post("sync", Client(headers={"Authorization": f"Bearer {first['token']}"}), clock=0).text


def test_a_refusal_gives_its_reason_and_makes_nobody(cinq, sign_up, seventh):
    tutor = cinq("add-user", "tutor", "--role", "tutor")
    for changed, reason in [
        ({"class_code": "AAAA-AAAA"}, "class_code"),
        ({"class_code": "", "username": "ada"}, "class_code"),
        ({"username": "ADA"}, "taken"),
        (tutor, "taken"),
        ({"username": "sums/ada"}, "username"),
        ({"username": " "}, "username"),
        ({"name": "\a"}, "name"),
        ({"password": "12345678"}, "weak_password"),
    ]:
        assert verdict(sign_up(**changed)) == reason, changed
    signing_up.withdraw_code(seventh)
    assert verdict(sign_up()) == "class_code"
    assert (User.objects.count(), seventh.members.count()) == (2, 1)


def test_a_full_class_takes_no_one_new(sign_up, monkeypatch):
    monkeypatch.setattr(signing_up, "LARGEST_CLASS", 2)
    assert [verdict(sign_up(username=name)) for name in ("peter", "paul", "peter")] == [200, "full", 200]
    assert not User.objects.filter(username="paul").exists()


def test_only_wrong_codes_count_against_a_schools_address(sign_up, monkeypatch):
    monkeypatch.setattr(signing_up, "_MOST_FOR_AN_ADDRESS", 3)
    assert {verdict(sign_up(username=f"pupil{number}")) for number in range(5)} == {200}
    assert [verdict(sign_up(class_code="AAAA-AAAA")) for _ in range(4)] == ["class_code"] * 3 + [429]


def test_signing_up_is_no_way_round_the_limit_on_wrong_passwords(sign_up):
    assert [verdict(sign_up(username="ada")) for _ in range(11)] == ["taken"] * 10 + [429]


def test_a_signed_in_student_joins_a_second_class_whatever_strangers_guess(cinq, phone, sign_up, monkeypatch):
    monkeypatch.setattr(signing_up, "_MOST_FOR_AN_ADDRESS", 1)
    assert [verdict(sign_up(class_code="AAAA-AAAA")) for _ in range(2)] == ["class_code", 429]
    cinq("add-class", "Chess", "--grade", 7)
    code = signing_up.renew_code(SchoolClass.objects.get(name="Chess"))
    assert post("join-class", phone.client, class_code=code).json() == {"name": "Chess"}
    assert phone.user.classes.count() == 2
    assert [verdict(post("join-class", phone.client, class_code="A")) for _ in range(11)][-1] == 429


def test_a_reset_code_works_once_for_its_own_student_even_when_locked_out(cinq, phone):
    cinq("add-user", "ben")
    assert [verdict(post("sign-in", username="ada", password="forgot")) for _ in range(11)][-1] == 429
    earlier, code = (cinq("reset-code", "ada")["reset_code"] for _ in range(2))
    phone.sync()
    held = str(list(ResetCode.objects.values())) + json.dumps(cinq("export-student", "ada"))
    assert code.lower().replace("-", "") not in held.lower().replace("-", "")
    assert [reset(earlier), reset(code, "ben"), reset(code, "nobody")] == ["reset_code"] * 3
    assert reset(code, password="short") == "weak_password"
    assert [reset(code.lower().replace("-", " "), "ADA"), reset(code)] == [200, "reset_code"]
    assert phone.post({"clock": 0}).status_code == 401
    assert verdict(post("sign-in", username="ada", password=PASSWORD)) == 200


def test_a_reset_code_ends_with_time_or_a_new_password_and_staff_get_none(cinq, sums):
    code = cinq("reset-code", "ada")["reset_code"]
    cinq("reset-password", "ada")
    assert reset(code) == "reset_code"
    code = cinq("reset-code", "ada")["reset_code"]
    assert timedelta(hours=71) < ResetCode.objects.get().expires - timezone.now() <= timedelta(hours=72)
    ResetCode.objects.update(expires=timezone.now())
    assert reset(code) == "reset_code"
    signing_in.prune()
    assert not ResetCode.objects.exists()
    cinq("add-user", "head", "--role", "admin")
    assert "not a student" in cinq.refusal("reset-code", "head")


@pytest.mark.parametrize("since", ["nothing", "moved", "moved, same tutor", "archived", "tutor left", "tutor disabled"])
def test_a_tutors_reset_code_works_only_while_the_student_is_still_theirs(seventh, client, since):
    ada, tutor = seventh.students.get(), User.objects.create(username="tutor", role=Role.TUTOR)
    enrolment.enrol(seventh, tutor)
    client.force_login(tutor)
    code = client.post(f"/classes/{seventh.pk}/students/reset-code/", {"student": ada.pk}).context["code"]
    if since.startswith("moved"):
        editing.move([ada], seventh, editing.create("7B", 7, [], [tutor] if "same" in since else []), tutor)
    if since == "archived":
        editing.archive(seventh)
    if since == "tutor left":
        enrolment.take_out(seventh, tutor)
    User.objects.filter(pk=tutor.pk).update(is_active=since != "tutor disabled")
    assert reset(code) == (200 if since in ("nothing", "moved, same tutor") else "reset_code")


def test_guessing_a_reset_code_stops_for_that_student_until_the_tutor_gives_another(cinq, sums):
    cinq("add-user", "ben")
    adas, bens = (cinq("reset-code", name)["reset_code"] for name in ("ada", "ben"))
    assert [reset("AAAA-AAAA") for _ in range(10)] == ["reset_code"] * 10
    assert (reset(adas), reset(bens, "ben")) == (429, 200)
    assert reset(cinq("reset-code", "ada")["reset_code"]) == 200


def test_guessing_a_reset_code_does_not_hold_up_the_students_own_device(cinq, sums):
    known = post("sign-in", **cinq("reset-password", "ada")).json()["known"]
    given = cinq("reset-code", "ada")
    assert [reset("AAAA-AAAA") for _ in range(11)][-1] == 429
    assert verdict(post("reset-password", **given, password=PASSWORD, known=known)) == 200


def test_changing_a_password_keeps_only_that_device_signed_in(cinq, sums, phone_of):
    old = cinq("reset-password", "ada")["password"]
    here, there = phone_of("ada"), phone_of("ada")
    tries = [post("change-password", here.client, password=each, new_password=PASSWORD) for each in ("no", old)]
    assert list(map(verdict, tries)) == ["wrong_password", 204]
    assert [each.post({"clock": 0}).status_code for each in (here, there)] == [200, 401]


def test_both_codes_work_on_the_web_and_a_refused_form_keeps_all_but_the_password(cinq, seventh, client):
    typed = {"class_code": seventh.join_code, "name": "<b>Zoé</b>", "username": "zoe", "new_password": PASSWORD}
    refused = client.post("/join/class/", typed | {"again": "another"})
    assert (refused.status_code, "&lt;b&gt;Zoé" in refused.text, PASSWORD in refused.text) == (400, True, False)
    assert "You are in 7A" in client.post("/join/class/", typed | {"again": PASSWORD}, follow=True).text
    typed = {"username": "zoe", "new_password": "green window 4", "again": "green window 4"}
    code = cinq("reset-code", "zoe")["reset_code"]
    statuses = [client.post("/account/reset-code/", typed | {"reset_code": code}).status_code for _ in range(2)]
    assert statuses == [302, 400]
    assert verdict(post("sign-in", username="zoe", password="green window 4")) == 200
