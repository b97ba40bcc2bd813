"""The web app loses nothing, whatever happens to its browser or its server."""

import threading
from contextlib import closing

from server.run.demo.thumb import Thumb
from server.web.app import files
from tests.faults.relay import Exchange, Relay, Trap
from tests.forking import Forked
from tests.live_school import _cinq
from tests.web_phone import FIVE, SENT, WebPhone, install, needs_the_web_app, start_quiz


def verdicts(school):
    return [right for (right,) in school.query("SELECT correct FROM traces_record WHERE kind = 'answer' ORDER BY time")]


def sent(phone):
    phone.come_online()
    phone.find(SENT)


def test_a_quiz_offline_outlasts_a_killed_browser_a_second_tab_a_full_quota_and_eviction(school, web_phone):
    """One story, since each start of Python takes seconds."""
    phone, site = web_phone, {"origin": school.server.address}
    school.server.stop()
    phone.restart()
    start_quiz(phone)
    phone.answer("right")

    phone.restart(killed=True, quota=1)
    phone.tap()
    phone.enter("wrong")
    phone.press()
    phone.find("this device is out of space")
    assert not phone.words(".verdict")
    phone.tab.call("Storage.overrideQuotaForOrigin", **site)
    phone.tap("Try again")
    phone.find("Not quite")

    first, phone.tab = Thumb(phone.tab), phone.new_tab()
    phone.open()
    first.find("Cinq is open in another tab.")
    phone.tap()
    phone.find("Question 3 of 5")
    phone.finish_quiz("right")

    phone.tab.call("Storage.clearDataForOrigin", storageTypes="indexeddb", **site)
    phone.finish_quiz("right", "wrong")
    phone.find("This browser may clear its storage")
    phone.restart(killed=True)
    phone.find("5 answers are safe on this device")
    school.server.start()
    sent(phone)
    assert verdicts(school) == [1, 0, 1, 1, 0]

    phone.tab.open("about:blank")
    phone.tab.call("Storage.clearDataForOrigin", storageTypes="indexeddb,cache_storage,local_storage", **site)
    install(phone, phone.address, "ada", school.passwords["ada"])
    phone.tap("Progress")
    phone.tap("See my past quizzes")
    phone.find("3 of 5")


def test_a_cut_download_says_so_and_goes_on_from_where_it_stopped(school, tmp_path):
    needs_the_web_app()
    with closing(Relay(school.server.port, print)) as relay:
        asked, forward = [], relay.forward
        relay.forward = lambda request: asked.append(request.split()[1].decode()) or forward(request)
        library = f"{files.app_files().runtime}library.zip"
        relay.arm(Trap("cut", f"GET {library}".encode(), Exchange.cut_reply, 0.5))
        phone = WebPhone(tmp_path / "browser", relay.address)
        try:
            phone.open()
            phone.find("The download was cut.")
            assert "Study online instead" in phone.words()
            asked.clear()
            phone.press("Try again")
            phone.find("Copy what is on your sign-in card.")
        finally:
            phone.browser.kill()
    assert [url for url in asked if url.startswith(files.app_files().runtime)] == [library]


def test_a_student_can_sign_in_on_the_servers_pages_while_the_download_runs(school, tmp_path):
    needs_the_web_app()
    with closing(Relay(school.server.port, print)) as relay:
        slow, forward = threading.Event(), relay.forward
        relay.forward = lambda request: (b"library.zip" in request and slow.wait(), forward(request))[1]
        phone = WebPhone(tmp_path / "browser", relay.address)
        try:
            phone.open()
            phone.find("Getting Cinq ready")
            phone.press("Study online instead")
            phone.fill(username="ada", password=school.passwords["ada"])
            phone.press("Sign in", "main button")
            phone.find("Arithmetic")
            slow.set()
            is_installed = "navigator.serviceWorker.getRegistration('/app/').then((found) => Boolean(found.active))"
            phone.wait_until(lambda: phone.tab.evaluate(is_installed), "the end of the download")
        finally:
            slow.set()
            phone.browser.kill()


def serve_a_new_version(*arguments):
    code = files.code_files()
    files.code_files = lambda: code | {"app.css": code["app.css"] + b":root { --version: new; }"}
    _cinq(*arguments)


def test_a_new_version_waits_for_the_end_of_the_quiz_and_then_works_offline(school, web_phone):
    def version():
        return phone.tab.evaluate("getComputedStyle(document.documentElement).getPropertyValue('--version')")

    phone = web_phone
    start_quiz(phone)
    phone.finish_quiz(*FIVE[:2])
    school.server.stop()
    school.server._launch = lambda *arguments: Forked(school.environment, serve_a_new_version, *arguments)
    school.server.start()
    phone.come_online()
    waiting = "navigator.serviceWorker.ready.then(({ waiting }) => Boolean(waiting))"
    phone.wait_until(lambda: phone.tab.evaluate(waiting), "the new version's download")

    phone.finish_quiz(*FIVE[2:])
    sent(phone)
    assert (version(), verdicts(school)) == ("", [1, 0, 1, 1, 0])

    school.server.stop()
    phone.go_home()
    phone.wait_until(version, "the new version")
    phone.tap("Progress")
    phone.tap("See my past quizzes")
    phone.find("3 of 5")
