"""`cinq demo`, as a real process."""

import json
import os
import re
import signal
from contextlib import contextmanager

from server.run.cli import main
from server.run.demo import school as demo_school
from tests.forking import Forked, completed
from tests.live_school import School
from tests.waiting import until
from tests.web_phone import can_run_the_web_app

STEPS = ["download", "server stopped", "quiz by touch", "recommendation", "server back", "sync", "refit", "push"]


def test_the_headless_demo_runs_the_whole_loop(kivy_window, tmp_path):
    demo = School(tmp_path)
    steps = demo.cinq("demo", "--headless", "--port", 0, "--folder", demo.home)
    in_a_browser = [step["step"].removeprefix("web app ") for step in steps if step["step"].startswith("web app")]
    assert in_a_browser == ["offline", "sync", "models"] * can_run_the_web_app()
    in_the_app = [step["step"] for step in steps if not step["step"].startswith("web app")]
    assert in_the_app == [*STEPS, "new parameters", "PB-BoW chooses"]
    verdicts = demo.query(
        "SELECT correct FROM traces_record JOIN accounts_user ON accounts_user.id = student_id "
        "WHERE username = 'student' AND kind = 'answer' ORDER BY number LIMIT 5"
    )
    assert verdicts == [(1,), (1,), (0,), (1,), (1,)]
    assert demo.query("SELECT number, live, fit_id FROM releases_release ORDER BY number") == [(1, 0, None), (2, 1, 1)]
    assert "pbbow" in json.loads(demo.query("SELECT networks FROM releases_fit")[0][0])
    assert demo.query("SELECT count(*) FROM accounts_user WHERE origin = 'simulated'") == [(150,)]
    assert demo.query("SELECT count(*) FROM traces_refusedrecord") == [(0,)]


def demo_with_no_students():
    from server.run.demo import web_tour

    demo_school.CLASS_SIZE, web_tour.PROGRAM = 0, None
    main(["demo", "--headless", "--port", "0"])


def test_the_headless_demo_fails_when_a_step_does(kivy_window, tmp_path):
    """The refit has too little to learn from."""
    done = completed(School(tmp_path).environment, demo_with_no_students)
    assert (done.returncode, "6. sync" in done.stdout, "whole loop" in done.stdout) == (1, True, False)
    assert done.stderr.endswith("Error: The demo failed: the refit's outcome is too_little_data.\n")


def test_the_demo_never_clears_a_folder_that_it_did_not_make(tmp_path):
    (tmp_path / "notes.txt").write_text("Mine.")
    done = School(tmp_path).run("demo", "--headless", "--port", 0, "--folder", tmp_path)
    assert (done.returncode, "holds other files" in done.stderr) == (1, True)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def demo_with_one_class(folder, port):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for background jobs
    os.chdir(folder)
    demo_school.GRADES = [demo_school.VISITOR_GRADE]
    main(["demo", "--port", str(port)])


@contextmanager
def serving(school, stop_with):
    """Yields what the demo printed, once it is ready."""
    (printed := school.home.parent / "printed").write_text("")
    orders = demo_with_one_class, school.home.parent, school.server.port
    with Forked(school.environment, *orders, stdout=printed) as demo:
        until(lambda: "Ctrl-C" in printed.read_text() or demo.poll() is not None)
        yield printed.read_text()
        os.kill(demo.pid, stop_with)
        assert (demo.wait(), school.server.answers()) == (0, False)


def test_with_no_display_the_demo_serves_apart_from_a_real_school_and_starts_again(tmp_path):
    real = School(tmp_path)
    demo = School(tmp_path)
    demo.home = real.home / "demo"
    real.cinq("add-user", "ada")
    before = (real.home / "cinq.sqlite3").read_bytes()
    (tmp_path / "server.py").write_text("raise SystemExit('This is not Cinq.')")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        real.environment.pop(name, None)
    real.environment["DATABASE_URL"] = "refused-if-read"

    with serving(real, signal.SIGTERM) as first:
        assert all(each in first for each in (real.server.address, "simulated", "the app is not opened"))
        cards = (
            "SELECT count(*) FROM reports_reportcard JOIN accounts_user u ON u.id = student_id WHERE username LIKE ?"
        )
        assert demo.query(cards, "simulated-8-%") == [(30,)]
        assert demo.query("SELECT count(*) > 0 FROM warning_forecast WHERE lowest < 0.39") == [(1,)]
        passwords = dict(re.findall(r"^  (\w+) +(\S+)", first, re.MULTILINE))
        replies = {
            name: real.request("/api/sign-in", {"username": name, "password": password})[0]
            for name, password in passwords.items()
        }
        assert replies == {"student": 200, "expert": 403, "tutor": 403, "admin": 403}  # a wrong password gets 401
    with serving(real, signal.SIGINT) as second:
        assert second == first
        assert real.request("/api/sign-in", {"username": "student", "password": passwords["student"]})[0] == 200
    assert (real.home / "cinq.sqlite3").read_bytes() == before
