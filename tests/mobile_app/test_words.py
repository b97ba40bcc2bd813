"""What screens say, with no window."""

import pytest

from mobile_app.screens.blocks import Button
from mobile_app.screens.connection import Connection, Download
from mobile_app.screens.courses import CourseOnDevice, courses_on_device
from mobile_app.screens.places import ToSignIn
from mobile_app.screens.words import go_to


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Adding", "Adding"),
        ("Solve equations using the division property", "Solve equations using the…"),
        ("数" * 40, "数" * 30 + "…"),
    ],
)
def test_a_long_title_is_cut_to_fit_a_button(title, shown):
    assert go_to(title) == f"Go to “{shown}”"


@pytest.mark.parametrize("ids", ["a", "ab"])
def test_a_large_download_is_offered_once_with_its_size(ids):
    waiting = Connection(tried=True, waiting=tuple(Download(id, id, 11_000_000) for id in ids))
    screen = courses_on_device("Ada", [CourseOnDevice(id, id, None, True) for id in ids], waiting, 0, ToSignIn())
    blocks = [inner for each in (*screen.body, *screen.actions) for inner in getattr(each, "blocks", [each])]
    assert [each.label for each in blocks if isinstance(each, Button) and each.main] == ["Download 11.0 MB"] * len(ids)
