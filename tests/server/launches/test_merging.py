"""A student who had a password before the LMS made them a second account."""

import pytest
from django.test import Client

from server.accounts.models import User
from server.classes.models import SchoolClass
from server.privacy import ledger


@pytest.fixture
def second(lms, teacher):
    lms.launch(Client(), lms.message("pupil", name="Ada"))
    return User.objects.get(identities__subject="pupil")


@pytest.fixture
def merge(cinq, second):
    cinq("add-user", "head", "--role", "admin")
    (admin := Client()).force_login(User.objects.get(username="head"))
    assert "merge the two" in admin.get(f"/school/students/student/?student={second.pk}").text
    return lambda **typed: admin.post(f"/school/students/merge/?student={second.pk}", typed)


def test_one_account_then_has_all_the_work_and_classes_and_opens_both_ways(lms, second, merge, phone, phone_of, answer):
    at_home, from_lms = answer("adding-0"), answer("adding-1", sitting="second")
    cursor = phone.sync(at_home)["cursor"]
    phone_of(second.username).sync(from_lms)
    assert "Let it sync" in merge(username="ada", sure=phone.user.pk).text
    second.devices.all().delete()
    assert "same child" in merge(username="ada").text
    assert User.objects.filter(pk=second.pk).exists()

    assert merge(username="ada", sure=phone.user.pk).status_code == 302

    assert [record["id"] for record in phone.sync(cursor=cursor)["records"]] == [from_lms["id"]]
    lms.launch(browser := Client(), lms.message("pupil", name="Ada"))
    assert browser.get("/account/").wsgi_request.user == phone.user
    assert list(User.objects.filter(role="student")) == [phone.user]
    assert sorted(SchoolClass.objects.filter(members=phone.user).values_list("name", flat=True)) == ["7A", "Maths 7"]


def test_erasing_the_student_also_erases_the_account_that_a_backup_or_a_phone_still_holds(second, merge, phone, cinq):
    merge(username="ada", sure=phone.user.pk)
    assert not ledger.is_erased(second.public_id)
    cinq("erase-student", "ada", "--yes")
    assert ledger.is_erased(second.public_id)


def test_no_launch_is_given_to_staff_or_to_someone_else_from_the_lms(lms, second, merge):
    lms.launch(Client(), lms.message("classmate"))
    for other in User.objects.exclude(username="ada"):
        assert merge(username=other.username, sure=other.pk).status_code == 400, other.name
    assert merge(username="nobody").status_code == 400
    assert second.identities.get().subject == "pupil"
