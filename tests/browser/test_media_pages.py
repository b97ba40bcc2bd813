"""Pictures and recordings on the server's pages, in the web app and in the studio."""

from playwright.sync_api import expect

from tests import recordings
from tests.web_phone import install, start_quiz

PLAYING = "[...document.querySelectorAll('audio')].map((each) => !each.paused)"
PICKED = "[...document.querySelectorAll('.option input')].map((each) => each.checked)"


def play(player):
    player.click(position={"x": 24, "y": 24})
    player.page.wait_for_function("(player) => player.currentTime > 0", arg=player.element_handle())


def test_on_the_servers_pages_neither_picks_a_choice_or_shows_its_name(school, tab_of):
    recordings.publish_in(school)
    tab = tab_of("ada")
    page = tab.page
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto("/play/sums/chapter/?chapter=listening")
    tab.click("Start the quiz")
    assert "the-answer" not in page.content()
    tab.check()
    page.get_by_role("radio", name="Listen").check()
    high = page.locator("audio").first
    play(high)
    tab.picture("recordings")
    assert (page.evaluate(PLAYING), page.evaluate(PICKED)) == ([True, False], [False, True, False])
    part = page.request.get(high.get_attribute("src"), headers={"Range": "bytes=0-1"})
    assert (part.status, part.headers["content-type"], len(part.body())) == (206, "audio/mpeg", 2)

    line = page.get_by_role("button", name="a line")
    for enlarge in line.click, lambda: line.press("Enter"):
        enlarge()
        assert page.locator("dialog img").bounding_box()["width"] > 1.4 * line.bounding_box()["width"]
        tab.picture("enlarged")
        tab.check()
        page.keyboard.press("Escape")
        expect(line).to_be_focused()
        assert page.evaluate(PICKED) == [False, True, False]


def test_in_the_web_app_both_work_offline_and_outlast_a_redraw(school, new_web_phone):
    recordings.publish_in(school)
    install(phone := new_web_phone, school.server.address, "ada", school.passwords["ada"])
    school.server.stop()
    start_quiz(phone, "Listening")
    phone.tab.call("Runtime.evaluate", expression="document.querySelector('audio').play()", userGesture=True)
    phone.wait_until(lambda: phone.tab.evaluate("document.querySelector('audio').currentTime"), "the recording")
    phone.picture("recordings")
    phone.tab.evaluate("document.querySelector('.option .enlarge').click(), (window.before = document.forms.entry)")
    phone.tab.evaluate("(before.noValidate = true), before.requestSubmit(document.querySelector('[data-main]'))")
    phone.wait_until(lambda: phone.tab.evaluate("!before.isConnected"), "the screen again")
    phone.picture("enlarged")
    assert (phone.tab.evaluate(PLAYING), phone.tab.evaluate(PICKED)) == ([True, False], [False, False, False])
    phone.tap("Close")
    assert phone.answer().correct


def test_an_expert_adds_a_recording_and_an_svg_and_finds_them_in_the_preview(tab_of):
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page = tab.page
    page.goto("/studio/sums/question/?chapter=times")
    for button, name, data in (
        ("Audio", "la 440.WAV", recordings.tone(4)),
        ("Image", "g.svg", recordings.GRAPH.encode()),
    ):
        with page.expect_file_chooser() as choosing:
            page.get_by_role("button", name=button, exact=True).click()
        choosing.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        expect(page.locator("#preview :is(audio, img)")).to_have_count(1 + (button == "Image"))
        page.keyboard.press("End")
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 800)
    play(page.locator("#preview audio"))
    tab.picture("editor media")
    tab.check()
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/studio/sums/images/")
    play(page.get_by_label("la-440.WAV.mp3", exact=True))
    tab.picture("media")
    tab.check()
