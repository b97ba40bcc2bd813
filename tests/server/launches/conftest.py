import pytest
from django.test import Client

from server.integrations.lms import models
from tests.platform import INSTRUCTOR, Platform


@pytest.fixture
def lms(sums):
    """A registered platform that is allowed the course `sums`."""
    with Platform() as platform:
        platform.row = models.Platform.objects.create(**platform.details, deployments=[platform.deployment])
        platform.row.courses.add(sums)
        yield platform


@pytest.fixture
def teacher(lms):
    """The browser of someone who has set up the class of the LMS's course `maths-7`."""
    browser = Client()
    setting_up = lms.launch(browser, lms.message("teacher", INSTRUCTOR))["Location"]
    assert browser.post(setting_up, {"name": "Maths 7", "grade": 7, "course": "sums"}).status_code == 302
    return browser
