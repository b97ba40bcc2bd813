import pytest

from mobile_app.device import Device
from mobile_app.study import Study
from mobile_app.sync import sync, want


@pytest.fixture
def phone(school, tmp_path):
    """Call it for a student's work in `sums`, on a device that has signed in and downloaded the course."""

    def signed_in(device="phone", username="ada"):
        profile = school.sign_in(Device(tmp_path / device), username)
        want(profile, "sums")
        sync(profile)
        return Study(profile, "sums")

    return signed_in
