import socket
from contextlib import contextmanager

import pytest

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from notions.language import use_language
from tests.blocking import sync
from tests.mobile_app.holding import install, student


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    use_language("en")


@pytest.fixture
def phone(school, tmp_path):
    """Call it for a student's work in `sums`, on a device that has signed in and downloaded the course."""

    def signed_in(device="phone", username="ada"):
        profile = school.sign_in(Device(tmp_path / device), username)
        profile.want("sums")
        sync(profile)
        return DeviceStudy(profile, "sums")

    return signed_in


@pytest.fixture
def unpaced(window):
    """Kivy would sleep between frames, to draw sixty a second."""
    from kivy.clock import Clock

    before, Clock._max_fps = Clock._max_fps, 0
    yield
    Clock._max_fps = before


@pytest.fixture
def launch(unpaced, tmp_path):
    from mobile_app.kivy_app.app import CinqApp
    from mobile_app.kivy_app.driving.finger import Finger

    return lambda **options: Finger(CinqApp(tmp_path / "phone", sync_every=0.2, **options))


@pytest.fixture
def offline(launch, tmp_path):
    """Call it to open the app of a student who holds a course and whose school does not answer."""
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))

        def open_app(course=None, without=(), grade=7, preferences=None):
            profile = student(tmp_path / "phone", f"http://127.0.0.1:{silent.getsockname()[1]}")
            profile.store.set("grade", grade)
            if preferences:
                profile.set_preferences(preferences)
            install(profile, course, without)
            return launch()

        yield open_app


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
