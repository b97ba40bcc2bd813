"""A launch by a student who may already have an account."""

import pytest
from django.test import Client

from server.accounts.models import User
from server.accounts.reset_codes import issue_code
from server.classes.models import SchoolClass


@pytest.fixture
def asked(lms, teacher):
    page = lms.launch(browser := Client(), lms.message("pupil", name="ADA"))
    assert User.objects.filter(role="student").count() == 1
    return lambda client=browser, **typed: client.post("/lms/same-person/", {"launch": page.context["launch"]} | typed)


def test_a_reset_code_ties_the_launch_to_the_account_and_a_guess_does_not(asked, lms):
    ada = User.objects.get(username="ada")
    assert asked(username="ada", code="guess").status_code == 400
    assert asked(Client(), username="ada", code=(code := issue_code(ada)))["Location"] == "/lms/closed/"
    assert asked(username="ada", code=code)["Location"] == "/play/"
    lms.launch(again := Client(), lms.message("pupil", name="ADA"))
    assert again.get("/account/").context["user"] == ada


def test_a_namesake_goes_on_with_a_new_account(asked):
    assert asked(new="")["Location"] == "/play/"
    assert User.objects.filter(role="student").count() == 2


def test_canvass_student_view_is_in_no_report(lms, teacher):
    message = lms.message("test-student")
    message["https://purl.imsglobal.org/spec/lti/claim/roles"] += [
        "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"
    ]
    assert lms.launch(Client(), message)["Location"] == "/play/"
    assert not SchoolClass.objects.get(name="Maths 7").students.exists()
