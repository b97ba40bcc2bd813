"""An admin lets a tool send, maps what it sent, and a tutor sees it."""

import json
import time

from tests.other_tools import h5p, headers, moodle_attempt
from tests.web_site import web_site

SEND = """([address, headers, body]) => fetch(address, {method: "POST", headers, body}).then(reply => reply.status)"""


def test_a_page_of_another_site_sends_answers_and_an_admin_makes_them_count(school, tab_of, tmp_path):
    def look(name):
        tab.check()
        tab.picture(f"other tools {name}")

    tab = tab_of("head", "--role", "admin")
    page = tab.page
    page.goto("/school/incoming/")
    page.get_by_label("The tool’s name").fill("H5P")
    tab.click("Add a tool")
    tab.click("Make a secret")
    look("secret")
    endpoint, key, secret = (page.inner_text(f"#{each}") for each in ("endpoint", "key", "secret"))
    tab.click("Done", "link")
    with web_site(lambda request: (200, {"Content-Type": "text/html"}, b"<title>A quiz</title>")) as site:
        page.get_by_text("If it sends from students’ browsers").click()
        page.get_by_label("The site of its pages").fill(site)
        tab.click("Save")
        (quiz := page.context.new_page()).goto(site)
        sent = headers(key, secret) | {"Content-Type": "application/json"}
        assert quiz.evaluate(SEND, [f"{endpoint}statements", sent, json.dumps([h5p(0), h5p(1, right=False)])]) == 200
    (path := tmp_path / "moodle.json").write_text(json.dumps(moodle_attempt(True, name="A Stranger")))
    page.get_by_label("JSON or JSON lines").set_input_files(path)
    tab.click("Read the file")
    look("tool")

    tab.click("Match people", "link")
    look("people")
    tab.click("Preview")
    tab.click("Save")
    tab.click("H5P", "link")
    tab.click("Map activities", "link")
    page.get_by_label("All that were found (3)").check()
    page.get_by_label("Count the ticked ones towards").select_option(label="Adding")
    look("activities")
    tab.click("Preview")
    assert "Answers that will count: 2. Right: 1. Students: 1." in page.inner_text("main")
    look("preview")
    tab.click("Save")
    tab.click("Connections", "link")
    tab.click("Other tools", "link")
    look("list")

    with school.start("worker"):
        until = time.monotonic() + 120
        while not school.query("SELECT 1 FROM traces_record") and time.monotonic() < until:
            time.sleep(0.1)
    ((ada,),) = school.query("SELECT id FROM accounts_user WHERE username = 'ada'")
    page.goto(f"/classes/1/student/?student={ada}")
    assert "What is 1 < 9?" in page.inner_text("#outside")
    look("student")

    page.goto("/school/incoming/tool/?tool=1")
    for step in "Revoke the secret", "Remove the tool":
        tab.click(step)
        tab.click(step)
    assert school.query("SELECT count(*) FROM incoming_statement") == [(0,)]
