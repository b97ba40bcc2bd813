"""A restore keeps what was done since its backup, or says which period is missing."""

import shutil
from contextlib import suppress

from django.contrib.auth import authenticate
from django.test import Client, override_settings

from mobile_app.screens.commands import StartTest
from notions.errors import Refused
from notions.learner.assignment import Kind
from server.accounts import reset_codes
from server.accounts.models import User
from server.accounts.tokens import device_with, issue_token
from server.assignments.setting import Terms
from server.courses.drafts import find_course
from server.integrations.library.models import Offer, Subscriber
from server.integrations.pooling import contributing
from server.integrations.pooling.models import Contribution
from tests.assigning import set_assignment
from tests.server.student_pages import Page, do
from tests.server.test_backups import either_school, founded_on_postgresql, stopped_copy  # noqa: F401


def signed_in(username):
    (client := Client()).force_login(User.objects.get(username=username))
    return client


@override_settings(ALLOWED_HOSTS=["*"])
def take_a_new_test(username):
    sums = find_course("sums")
    terms = Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=1.6e9, length=4)
    page = Page(client := signed_in(username), do(client, StartTest(set_assignment(sums, Kind.TEST, terms).pk)))
    for answer in "right", "wrong", "right", "right":
        page = page.answer([answer])
    return page.words


@override_settings(ALLOWED_HOSTS=["*"])
def seen_by(username, *pages):
    return [signed_in(username).get(page, follow=True).text for page in pages]


def marks():
    return seen_by("head", f"/classes/1/progress/?assignment={find_course('sums').assignments.get().pk}&csv=1")


def opens(username, *passwords):
    return [bool(authenticate(username=username, password=each)) for each in passwords]


def test_a_test_taken_in_a_browser_by_a_new_student_and_a_new_password_outlive_a_restore(either_school):  # noqa: F811
    school = either_school
    school.cinq("add-user", "head", "--role", "admin")
    backup = school.cinq("backup")["path"]
    school.cinq("add-user", "cleo", "--class", "7A")
    assert "3 of 4 right" in school.do(take_a_new_test, "cleo")
    before, password = school.do(marks), school.cinq("reset-password", "ada")["password"]
    school.cinq("import", school.course_folder, "--course", "another")

    carried = school.cinq("restore", backup)["carried"]

    assert (carried["people"], carried["assignments"], carried["records"]) == (1, 1, 6)
    assert carried["not_kept"] == {"": ["later edits or releases of the course another"]}
    assert school.do(marks) == before
    assert school.do(opens, "ada", school.passwords["ada"], password) == [False, True]
    assert "restored" not in school.do(seen_by, "head", "/school/")[0]


def test_after_the_loss_of_the_machine_the_admin_and_the_tutor_are_told_which_period_is_missing(
    founded_school, tmp_path
):
    school = stopped_copy(founded_school, tmp_path)
    school.cinq("add-user", "head", "--role", "admin")
    school.cinq("add-user", "teacher", "--role", "tutor", "--class", "7A")
    school.cinq("backup", backup := tmp_path / "school.zip")
    shutil.rmtree(school.home)
    assert "own pages is missing" in school.run("restore", backup).stdout
    pages = school.do(seen_by, "head", "/school/") + school.do(seen_by, "teacher", "/")
    assert ["restored" in page for page in pages] == [True, True]


def share():
    for name in "kept", "revoked":
        Subscriber.objects.create(name=name, key_hash=name).offers.create(course=find_course("sums"), scope="sealed")
    contributing.opt_in(find_course("sums"))


def share_less():
    Subscriber.objects.filter(name="revoked").delete()
    Subscriber.objects.update(key_hash="replaced")
    Offer.objects.update(scope="practice")
    contributing.opt_in(find_course("sums"), on=False)


def shared():
    return [*Offer.objects.values_list("subscriber__key_hash", "scope").get(), Contribution.objects.get().on]


def sign_a_phone_in():
    return issue_token(User.objects.get(username="ada"))


def is_signed_in(token):
    return device_with(token) is not None


def give_code():
    return reset_codes.issue_code(User.objects.get(username="ada"))


def code_works(code):
    with suppress(Refused):
        return bool(reset_codes.use_code("ada", code, "a password of her own", "192.0.2.1"))
    return False


def test_a_restore_brings_back_no_share_code_or_token_that_has_ended_since(founded_school, tmp_path):
    (school := stopped_copy(founded_school, tmp_path)).do(share)
    code, token, backup = school.do(give_code), school.do(sign_a_phone_in), school.cinq("backup")["path"]
    school.do(share_less)
    assert school.do(code_works, code)
    school.cinq("restore", backup)
    assert school.do(shared) == ["replaced", "practice", False]
    assert not school.do(code_works, code)
    assert not school.do(is_signed_in, token)
