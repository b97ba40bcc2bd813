"""A student who had a password before the LMS made them a second account."""

import time
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from server.accounts import journal, ledger
from server.accounts.models import User
from server.classes import editing
from server.classes.enrolment import enrol, take_out
from server.classes.first_passwords import give_passwords
from server.classes.models import SchoolClass
from server.integrations.xapi.names import Names
from server.lifecycle.privacy.export import export


@pytest.fixture
def second(lms, teacher):
    lms.launch(Client(), lms.message("pupil", name="Ada Again"))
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
    lms.launch(browser := Client(), lms.message("pupil", name="Ada Again"))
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


def test_a_merge_that_a_restore_undid_can_be_made_again(second, merge, phone, phone_of, answer):
    moved, later = answer("adding-0"), answer("adding-1")
    phone_of(second.username).sync(moved, later)
    second.devices.all().delete()
    cursor = phone.sync(resent=[moved])["cursor"]  # which this phone got from the first merge

    assert merge(username="ada", sure=phone.user.pk).status_code == 302

    assert [record["id"] for record in phone.sync(cursor=cursor)["records"]] == [later["id"]]
    assert phone.user.records.count() == 2


def test_moved_work_expires_on_time_though_the_kept_account_is_newer(second, merge, phone, phone_of, answer, cinq):
    phone_of(second.username).sync(answer())
    second.devices.all().delete()
    long_ago = timezone.now() - timedelta(days=4 * 365)
    User.objects.filter(pk=second.pk).update(created=long_ago)
    second.records.update(time=long_ago.timestamp(), received=long_ago.timestamp())
    merge(username="ada", sure=phone.user.pk)
    assert cinq("expire")["records"] == 1


def test_a_past_tutor_does_not_get_back_a_student_who_has_had_another_class_since(second, merge, phone, sums):
    past, tutor = second.classes.get(), User.objects.get(role="tutor")
    editing.archive(past, time.time() - 60)
    enrol(later := sums.classes.get(name="7A"), second)
    take_out(later, second)
    later.members.remove(phone.user)
    assert not editing.reachable_by(tutor).exists()
    merge(username="ada", sure=phone.user.pk)
    assert not editing.reachable_by(tutor).exists()


def test_no_card_is_made_for_an_account_that_now_opens_from_the_lms(second, merge, sums):
    (kept := User.objects.get(username="ada")).set_unusable_password()
    kept.save()
    merge(username="ada", sure=kept.pk)
    assert give_passwords(User.objects.filter(pk=kept.pk), "batch") == {}


def test_an_export_gives_the_former_id_and_its_name_in_a_record_store(second, merge, phone):
    merge(username="ada", sure=phone.user.pk)
    held = str(export(phone.user))
    assert second.public_id.hex in held
    assert Names.of_school().pseudonym(second.public_id) in held


def test_answers_imported_for_the_merged_account_can_still_be_taken_out(second, merge, phone, answer, cinq, tmp_path):
    phone.sync(own := answer())
    (file := tmp_path / "answers.csv").write_text(f"student,item,correct\n{second.username},adding-1,1\n")
    number = cinq("import-answers", file, "--course", "sums")["number"]
    merge(username="ada", sure=phone.user.pk)

    assert cinq("undo-import", number, "--course", "sums")["removed"] == 1
    assert [each.uid for each in phone.user.records.filter(kind="answer")] == [own["id"]]


def test_an_erasure_finds_the_staffs_log_under_each_name_that_the_lms_gave(lms, second, merge, phone, cinq):
    line = journal.note(None, f"Gave Ada Again ({second.username}) more time.")
    lms.launch(Client(), lms.message("pupil", name="Ada Renamed"))
    merge(username="ada", sure=phone.user.pk)
    cinq("erase-student", "ada", "--yes")
    line.refresh_from_db()
    assert line.words == "Gave [erased] ([erased]) more time."
