"""An admin sets a record store, and a real worker fills it."""

import json
import threading
import time

from tests.record_store import KEY, SECRET, running_store


def test_a_store_that_an_admin_sets_gets_statements_from_the_worker(school, tab_of):
    school.query(
        "INSERT INTO traces_record (student_id, number, uid, course, kind, time, received, imported, sitting, rest)"
        " SELECT id, 1, ?, 'sums', 'sitting_end', 0, ?, 0, ?, ? FROM accounts_user WHERE username = 'ada'",
        bytes(16),
        time.time(),
        b"s",
        json.dumps({"right": 0, "asked": 0}),
    )
    tab = tab_of("head", "--role", "admin")
    tab.page.goto("/school/record-store/")
    with running_store() as store:
        tab.page.get_by_label("Address").fill(store.address)
        tab.page.get_by_label("Key, or username").fill(KEY)
        for secret in "a slip", SECRET:
            tab.page.get_by_label("Secret, or password").fill(secret)
            tab.click("Test and start sending")
            tab.check()
        assert "is saved" in tab.page.inner_text("main")

        heard = threading.Event()
        store.objects_to = lambda statement: heard.set()
        with school.start("worker"):
            assert heard.wait(120)
