"""The web app, the server's pages and the Kivy app, side by side."""

import html
import re
from unittest.mock import patch

from tests.web_phone import FIVE, SENT, start_quiz


def on_the_servers_pages(sitting):
    """As ben, in a sitting with that id. Gives the questions, and the result's words."""
    from django.test import Client

    from server.accounts.models import User

    def send(page, **entered):
        command = html.unescape(re.search(r'value="([^"]+)" data-main', page)[1])
        return browser.post(
            re.search(r'data-here="([^"]+)"', page)[1].replace("&amp;", "&"), {"do": command} | entered, follow=True
        ).text

    browser, asked = Client(SERVER_NAME="127.0.0.1"), []
    browser.force_login(User.objects.get(username="ben"))
    with patch("server.sittings.starting.new_id", lambda: sitting):
        page = send(browser.get("/play/sums/chapter/?chapter=doubling").text)
    for choice in FIVE:
        asked.append(re.search(r"Question [\w-]+\?", page)[0])
        name, value = re.search(rf'name="(\w+)" value="(\d)"[^>]*>\s*<div[^>]*>{choice}<', page).groups()
        onward = re.search(r'href="([^"#]+)[^>]*data-main', send(page, **{name: value}))[1]
        page = browser.get(html.unescape(onward), follow=True).text
    return asked, " ".join(html.unescape(re.sub("<[^>]+>", " ", page)).split())


def test_the_same_answers_give_the_same_questions_and_advice_in_all_three_clients(school, web_phone, in_course):
    start_quiz(web_phone)
    asked = [each.question for each in web_phone.finish_quiz(*FIVE)]
    web_phone.find(SENT)
    advice = web_phone.words(".banner :is(.title, .line), .way .words > b, [data-main]").splitlines()
    advice = [words for words in advice if "home screen" not in words]
    ((sitting,),) = school.query("SELECT DISTINCT lower(hex(sitting)) FROM traces_record WHERE kind = 'answer'")
    assert len(set(asked)) == 5
    assert len(advice) >= 5

    on_pages, page = school.do(on_the_servers_pages, sitting)
    assert (on_pages, [words for words in advice if words not in page]) == (asked, [])

    school.passwords["cy"] = school.cinq("add-user", "cy", "--class", "7A")["password"]
    with in_course("cy") as finger:
        finger.tap("Chapters")
        finger.tap("Doubling")
        with patch("mobile_app.device.study.new_id", lambda: sitting):
            finger.tap("Start the quiz")
        for question, choice in zip(asked, FIVE, strict=True):
            assert question in finger.words()
            finger.give([each.id for each in finger.sitting.question.choices if each.text == choice])
            finger.tap("Check")
            finger.tap(finger.app.student.screen().main.label)
        assert [words for words in advice if words not in finger.words()] == []
