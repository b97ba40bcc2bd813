import os
import subprocess
import sys


def test_the_window_is_the_size_of_a_phone(window):
    assert tuple(window.size) == (360, 640)


def test_a_window_that_cannot_open_names_what_to_install():
    opening = subprocess.run(
        [sys.executable, "-c", "from mobile_app.kivy_app.display import open_window; open_window()"],
        env=os.environ | {"SDL_VIDEODRIVER": "dummy"},
        capture_output=True,
        text=True,
    )
    assert "DisplayError" in opening.stderr
    assert "libgl1-mesa-dri" in opening.stderr
