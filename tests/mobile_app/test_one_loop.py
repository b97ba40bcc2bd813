import subprocess
import sys


def test_the_app_signs_in_downloads_quizzes_and_syncs_without_a_thread_or_kivy(school, tmp_path):
    arguments = tmp_path / "phone", school.server.address, "ada", school.passwords["ada"]
    command = [sys.executable, "-m", "tests.mobile_app.on_one_loop", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)

    assert done.returncode == 0, done.stderr
    stored = school.query("SELECT correct FROM traces_record WHERE kind = 'answer' ORDER BY number")
    assert stored == [(True,), (False,), (True,), (True,), (False,)]
