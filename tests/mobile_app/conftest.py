from contextlib import contextmanager

import pytest

from mobile_app.device import Device
from mobile_app.downloads import want
from mobile_app.study import Study
from mobile_app.sync import sync


@pytest.fixture
def phone(school, tmp_path):
    """Call it for a student's work in `sums`, on a device that has signed in and downloaded the course."""

    def signed_in(device="phone", username="ada"):
        profile = school.sign_in(Device(tmp_path / device), username)
        want(profile, "sums")
        sync(profile)
        return Study(profile, "sums")

    return signed_in


@pytest.fixture
def launch(window, tmp_path):
    from mobile_app.app import CinqApp
    from mobile_app.finger import Finger

    return lambda **options: Finger(CinqApp(tmp_path / "phone", sync_every=0.2, **options))


@pytest.fixture
def in_course(school, launch):
    @contextmanager
    def open_course(username="ada"):
        with launch() as finger:
            finger.sign_in(school.server.address, username, school.passwords[username])
            finger.tap("Tap to download")
            finger.tap("Ready, with or without a network")
            yield finger

    return open_course
