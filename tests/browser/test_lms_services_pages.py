"""From a launch to the gradebook, with a real browser, server, phone store and worker."""

import json
from urllib.request import urlopen

from mobile_app.device.background import finish
from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.places import ToChapter
from mobile_app.screens.studying.routing import screen_at
from notions.invitation import Invitation
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.integrations.lms import models
from tests.blocking import sync
from tests.chromium import Tab
from tests.mobile_app.playing import take_quiz
from tests.platform import INSTRUCTOR, Platform
from tests.platform_services import Services, member


def register(details):
    platform = models.Platform.objects.create(**details, deployments=["deployment-1"])
    platform.courses.set(Course.objects.all())
    platform.contexts.create(deployment="deployment-1", key="maths-7", school_class=SchoolClass.objects.get())


def launched(browser, lms, subject, **who):
    tab = Tab(browser, lms.platform.tool)
    message = lms.platform.message(subject, custom={"course": "sums", "chapter": "adding"}, **who) | lms.claims()
    tab.page.goto(lms.platform.page(message, framed=False))
    tab.page.get_by_role("button", name="Sign out").wait_for()
    return tab


def test_a_quiz_on_a_paired_phone_reaches_the_gradebook(school, browser, tmp_path):
    with Platform(tool=school.server.address) as site, urlopen(f"{site.tool}/lms/keys/") as keys:
        school.do(register, site.details)
        lms = Services(site, json.load(keys))
        lms.members = [member("zoe"), member("yan"), member("teacher", INSTRUCTOR)]
        student = launched(browser, lms, "zoe")
        student.click("Pair a phone", "link")
        student.page.get_by_role("button", name="Show my pairing code").press("Enter")
        code = student.page.inner_text(".pairing-code")
        student.check()

        phone = finish(Device(tmp_path / "phone").pair(Invitation(site.tool), code))
        phone.want("sums")
        sync(phone)
        take_quiz(study := DeviceStudy(phone, "sums"), "adding", [True, True, False, True, False])
        shown = round(100 * screen_at(study, ToChapter("adding")).body[1].share)
        sync(phone)
        assert school.run("worker", "--once").returncode == 0
        assert [(each["userId"], each["scoreGiven"], each["scoreMaximum"]) for each in lms.posted] == [
            ("zoe", shown, 100)
        ]

        tutor = launched(browser, lms, "teacher", role=INSTRUCTOR)
        tutor.click("LMS", "link", exact=True)
        tutor.page.get_by_text("1 sent").wait_for()
        tutor.check()
    assert school.query("SELECT count(*) FROM accounts_user WHERE name = 'Yan'") == [(1,)]
