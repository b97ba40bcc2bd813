"""Joining, profiles, PINs, downloads and problems, in the real app by touch."""

import gc
import socket
import sys
import weakref
from types import SimpleNamespace

from mobile_app.device import app
from mobile_app.device.downloads import missing_media
from mobile_app.screens.commands import Leave, Prefer
from mobile_app.screens.places import ToChapter, ToCourses, ToNewPin
from notions.course.search import find_chapters
from notions.invitation import Invitation, code_of
from tests.mobile_app.full_disk import no_file_over
from tests.mobile_app.looking import go
from tests.mobile_app.pictures import illustrate
from tests.mobile_app.playing import take_quiz

ANSWERS = "SELECT username, count(*) FROM traces_record JOIN accounts_user u ON u.id = student_id WHERE kind = 'answer'"


def press_back(finger, window):
    window.dispatch("on_keyboard", 27, 0, None, [])
    finger.settle()


def open_courses(finger):
    go(finger, ToCourses())


def give_password(finger, password):
    finger.type("password", password)
    finger.tap("Sign in")


def unlock(finger, digits):
    finger.type("pin", digits)
    finger.tap("Unlock")


def test_a_link_fills_in_the_form_and_never_moves_a_signed_in_student(school, launch, window):
    with launch() as finger:
        finger.type("address", school.cinq("card", "ada")["link"])
        assert (finger.field("address").text, finger.field("username").text) == (
            f"127.0.0.1:{school.server.port}",
            "ada",
        )
        give_password(finger, "not hers")
        finger.find("do not match")
        give_password(finger, school.passwords["ada"])
        finger.find("Arithmetic")
        account = finger.visit.profile.account

    with socket.create_server(("127.0.0.1", 0)) as elsewhere:
        link = Invitation(f"127.0.0.1:{elsewhere.getsockname()[1]}", code_of(b"another"), "ada").link
        with launch(link=link) as finger:
            finger.find("not for the school that this device knows")
            press_back(finger, window)
            finger.find("Signed in as ada")
            assert finger.visit.profile.account == account
            finger.app.open_link("cinq://join?")
            finger.find("That link is not complete")


def test_two_students_share_a_device_offline_behind_a_pin(school, in_course, launch, window, monkeypatch):
    with in_course() as finger:
        finger.app.act(Prefer(dark=True, text_scale=1.0, language="en"))
        go(finger, ToNewPin())
        finger.type("pin", "2468")
        finger.tap("Save my PIN")
        finger.find("not the same")
        finger.type("again", "2468")
        finger.tap("Save my PIN")
        open_courses(finger)
        finger.tap("Switch student")
        finger.tap("Add a student")
        finger.sign_in(school.server.address, "ben", school.passwords["ben"])
        finger.find("Signed in as ben")
        assert (finger.app.student.history.can_go_back, finger.app.student.preferences.dark) == (False, False)
    school.server.stop()

    with launch() as finger:
        finger.find("Who is studying?")
        finger.tap("ada")
        unlock(finger, "1111")
        assert ("That is not the right PIN." in finger.words(), finger.app.student.visit) == (True, None)
        unlock(finger, "2468")
        assert finger.app.student.preferences.dark
        take_quiz(finger.visit.study("sums"))
        for lock_after, is_open in ((300, True), (-1, False)):
            monkeypatch.setattr(app, "LOCK_AFTER", lock_after)
            assert finger.app.dispatch("on_pause")
            finger.app.dispatch("on_resume")
            assert bool(finger.app.student.visit) is is_open
        for _ in range(3):
            press_back(finger, window)
        assert ("Who is studying?" in finger.words(), finger.app.student.visit) == (True, None)

        school.passwords["ada"] = school.cinq("reset-password", "ada")["password"]
        school.server.start()
        finger.tap("ada")
        finger.tap("I forgot my PIN")
        give_password(finger, school.passwords["ada"])
        finger.wait_until(lambda: school.query(ANSWERS) == [("ada", 5)], "the sync")
        finger.app.act(Leave())
        assert "Locked with a PIN" not in finger.words()
        finger.tap("ben")
        finger.find("Your school has all your answers.")
        finger.tap("Sign out")
        assert (finger.app.student.history.can_go_back, "ben" in finger.words()) == (False, False)
        finger.wait_until(lambda: school.query("SELECT count(*) FROM accounts_device") == [(1,)], "the revocation")


def test_a_student_who_leaves_takes_their_course_out_of_memory(offline):
    with offline() as finger:
        finger.wait_for_the_engine()
        release = weakref.ref(finger.visit.study("sums").release)
        assert find_chapters(release(), "adding", 7)
        finger.app.act(Leave())
        finger.wait_until(lambda: (gc.collect(), not release())[1], "the release to go")


def test_a_damaged_course_and_signing_out_offline_lose_no_answer(school, in_course, launch, tmp_path):
    with in_course() as finger:
        school.server.stop()
        study = finger.visit.study("sums")
        take_quiz(study)
        (tmp_path / "phone" / "parts" / study.release.contents.outline.digest).write_bytes(b"rot")

    with launch() as finger:
        finger.find("The course is damaged")
        finger.tap("My courses")
        finger.find("5 answers are safe on this device")
        finger.tap("Sign out")
        finger.tap("Sign in to send 5 answers.")
        school.server.start()
        give_password(finger, school.passwords["ada"])
        finger.wait_until(lambda: finger.app.student.visit and finger.visit.syncer.rounds, "the sync")
        finger.find("Chapters")
    assert school.query(ANSWERS) == [("ada", 5)]


def test_a_full_disk_is_explained_and_what_was_typed_is_kept(offline):
    with offline() as finger:
        go(finger, ToNewPin())
        for field in ("pin", "again"):
            finger.type(field, "2468")
        with no_file_over(1):
            finger.tap("Save my PIN")
        finger.find("out of space")
        finger.tap("Save my PIN")
        finger.app.act(Leave())
        finger.find("Locked with a PIN")


def test_a_student_in_no_class_chooses_a_grade_and_is_asked_before_its_pictures_come(school, in_course):
    illustrate(school, squares=4, adding=1)
    school.passwords["cy"] = school.cinq("add-user", "cy")["password"]
    school.cinq("open", "sums")
    with in_course("cy") as finger:
        visit = finger.visit
        finger.tap("Grade 8")
        finger.find("A download is waiting")
        assert school.query("SELECT chosen_grade FROM accounts_user WHERE username = 'cy'") == [(8,)]
        open_courses(finger)
        finger.tap("Download 1.2 MB")
        finger.wait_until(lambda: not visit.profile.store.get("allowed sums"), "the download to be complete")
        finger.wait_until(lambda: not visit.syncer.connection.running, "its round to end")
        assert not missing_media(visit.profile, "sums", "squares")

        go(finger, ToChapter("adding"))
        finger.tap("Download 0.3 MB")
        finger.wait_until(lambda: not missing_media(visit.profile, "sums", "adding"), "another grade's pictures")


def test_a_school_that_never_answers_holds_up_no_screen(phone, launch):
    profile = phone().profile
    with socket.create_server(("127.0.0.1", 0)) as silent:
        profile.change_account(address=f"http://127.0.0.1:{silent.getsockname()[1]}")
        with launch() as finger:
            finger.wait_until(lambda: finger.app.student.visit, "home")
            syncer = finger.visit.syncer
            take_quiz(finger.visit.study("sums"))
            open_courses(finger)
            finger.tap("Sign out")
            assert (finger.find("Sign in to send 5 answers.") is not None, syncer.rounds) == (True, 0)


def test_androids_links_reach_the_app_once_each(window, monkeypatch):
    """Against stand-ins for Android, which cannot run here."""
    from mobile_app.kivy_app import intents

    class Intent(SimpleNamespace):
        def getDataString(self):
            return self.data

        def setData(self, data):
            self.data = data

    first, bound, links = Intent(data="cinq://first"), {}, []
    activity = SimpleNamespace(mActivity=SimpleNamespace(getIntent=lambda: first))
    monkeypatch.setattr(intents, "platform", "android")
    monkeypatch.setitem(sys.modules, "android", SimpleNamespace(activity=SimpleNamespace(bind=bound.update)))
    monkeypatch.setitem(sys.modules, "jnius", SimpleNamespace(autoclass=lambda _: activity))
    intents.watch_links(links.append)
    for intent in (first, Intent(data=None), Intent(data="cinq://second")):
        bound["on_new_intent"](intent)
    assert links == ["cinq://first", "cinq://second"]
