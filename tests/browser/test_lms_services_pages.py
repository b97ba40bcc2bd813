"""From a launch to the gradebook, with a real browser, server, phone store and worker."""

import json
from urllib.request import urlopen

from mobile_app.device import Device
from mobile_app.downloads import want
from mobile_app.study import Study
from mobile_app.sync import sync
from notions.invitation import Invitation
from tests.chromium import Tab
from tests.mobile_app.playing import take_quiz
from tests.platform import INSTRUCTOR, Platform
from tests.platform_services import Services, member

REGISTER = """
platform = Platform.objects.create(**{details}, deployments=["deployment-1"])
platform.courses.set(Course.objects.all())
platform.contexts.create(deployment="deployment-1", key="maths-7", school_class=SchoolClass.objects.get())
"""


def launched(browser, lms, subject, **who):
    tab = Tab(browser, lms.platform.tool)
    message = lms.platform.message(subject, custom={"course": "sums", "chapter": "adding"}, **who) | lms.claims()
    tab.page.goto(lms.platform.page(message, framed=False))
    tab.page.get_by_role("button", name="Sign out").wait_for()
    return tab


def test_a_quiz_on_a_paired_phone_reaches_the_gradebook(school, browser, tmp_path):
    with Platform(tool=school.server.address) as site, urlopen(f"{site.tool}/lms/keys/") as keys:
        assert school.run("manage", "shell", "--command", REGISTER.format(details=site.details)).returncode == 0
        lms = Services(site, json.load(keys))
        lms.members = [member("zoe"), member("yan"), member("teacher", INSTRUCTOR)]
        student = launched(browser, lms, "zoe")
        student.page.get_by_role("link", name="Pair a phone").click()
        student.page.get_by_role("button", name="Show my pairing code").press("Enter")
        code = student.page.inner_text(".pairing-code")
        student.check()

        want(phone := Device(tmp_path / "phone").pair(Invitation(site.tool), code), "sums")
        sync(phone)
        take_quiz(Study(phone, "sums"), "adding", [True, True, False, True, False])
        sync(phone)
        assert school.run("worker", "--once").returncode == 0
        assert [(each["userId"], each["scoreGiven"], each["scoreMaximum"]) for each in lms.posted] == [("zoe", 3, 5)]

        tutor = launched(browser, lms, "teacher", role=INSTRUCTOR)
        tutor.page.get_by_role("link", name="LMS").click()
        tutor.page.get_by_text("1 sent").wait_for()
        tutor.check()
    assert school.query("SELECT count(*) FROM accounts_user WHERE name = 'Yan'") == [(1,)]
