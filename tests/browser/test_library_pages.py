"""Two real servers share a course: offer, subscribe, edit on both sides, update, contribute, revoke."""

import json
from dataclasses import replace

import pytest

from server.courses.drafts import find_course, load_draft
from server.courses.questions import save_question
from server.courses.stored import draft_question
from server.infra.jobs import queue
from server.integrations.library.editions import pack_editions
from server.integrations.pooling import contributing, exchange
from server.releases.models import SharedDifficulties
from tests import builders
from tests.chromium import Tab
from tests.live_school import School


def _work():
    pack_editions.call()
    while queue.run_next("outgoing") or queue.run_next():
        pass


def _write(slug, texts):
    course = find_course(slug)
    for id, text in texts.items():
        was = draft_question(course, id)
        save_question(course, replace(was or builders.question(id), text=text), was.version if was else "")


def _draft(slug):
    return {each.id: [each.text, each.item] for each in load_draft(find_course(slug)).questions}


def _contribute():
    contributing.opt_in(course := find_course("arithmetic"))
    return contributing.prepare(course, fewest=-1000)  # so that a noisy count of nobody is enough


def _has_totals_to_send():
    return exchange.totals_to_send(find_course("arithmetic")) is not None


def _hear_a_large_school():
    """Totals of nobody are noise alone, from which no priors need follow."""
    sent = json.loads((course := find_course("sums")).received_totals.get().body)
    loud = {cells: dict.fromkeys(sent[cells], (10**6, 10**6)) for cells in ("chapters", "items")}
    exchange.take_totals(course, "large", sent | loud)
    return exchange.priors_to_offer(course)["shifts"]


def _priors_taken():
    return SharedDifficulties.objects.get().shifts


@pytest.fixture
def other(tmp_path):
    other = School(tmp_path / "other")
    other.passwords["head"] = other.cinq("add-user", "head", "--role", "admin")["password"]
    with other.server:
        yield other


def test_a_course_goes_from_one_server_to_another_and_totals_come_back(school, other, tab_of, browser):
    owner, taker = tab_of("head", "--role", "admin"), Tab(browser, other.server.address)
    taker.sign_in("head", other.passwords["head"])

    def look(tab, name):
        tab.check()
        tab.picture(f"library {name}")

    def have_worker_do(button):
        taker.click(button)
        with taker.page.expect_navigation():  # the page moves on by itself
            other.do(_work)
        return taker.page.inner_text("main")

    owner.page.goto("/school/library/offers/")
    owner.page.get_by_label("The other school’s name").fill("Hill School")
    look(owner, "offers")
    owner.click("Offer it, and make a key")
    address, key = (owner.page.get_by_label(label).input_value() for label in ("Address", "Library key"))
    look(owner, "key")
    school.do(_work)
    owner.click("See what it is offered", "link")
    look(owner, "subscriber")

    taker.page.goto("/school/library/")
    taker.page.get_by_label("Address").fill(address)
    taker.page.get_by_label("Library key").fill(key)
    taker.click("Browse its courses")
    taker.page.get_by_text("A sample of its questions").click()
    assert "Question counting-0?" in taker.page.inner_text("main")
    look(taker, "browsing")
    have_worker_do("Subscribe")
    have_worker_do("Take it into the draft")
    first = other.do(_draft, "arithmetic")
    assert first == school.do(_draft, "sums")
    assert other.query("SELECT count(*) FROM releases_release") == [(0,)]
    other.cinq("publish", "arithmetic")

    other.do(_write, "arithmetic", {"adding-0": "Ours?", "adding-1": "Ours too?", "adding-3": "Poor?", "own": "Own?"})
    school.do(_write, "sums", {"adding-1": "Theirs?", "adding-2": "Mended?", "adding-3": "Better?", "new": "New?"})
    school.cinq("publish", "sums")
    school.do(_write, "sums", {"adding-4": "Unfinished?"})
    school.do(_work)
    assert "Changed on both sides" in have_worker_do("Check now")
    look(taker, "update")
    taker.page.locator("article", has_text="Better?").get_by_label("Take theirs").check()
    have_worker_do("Take it into the draft")
    look(taker, "taken")
    merged = other.do(_draft, "arithmetic")
    assert {id: text for id, (text, _) in merged.items() if first.get(id) != merged[id]} == {
        "adding-0": "Ours?",
        "adding-1": "Ours too?",
        "adding-2": "Mended?",
        "adding-3": "Better?",
        "own": "Own?",
        "new": "New?",
    }
    assert all(merged[id][1] == item for id, (_, item) in first.items())
    assert other.query("SELECT count(*) FROM releases_release") == [(1,)]

    assert other.do(_contribute)
    have_worker_do("Check now")
    assert school.query("SELECT sender FROM pooling_receivedtotals") == school.query(
        "SELECT sender FROM library_subscriber"
    )
    assert not other.do(_has_totals_to_send)
    priors = school.do(_hear_a_large_school)
    assert "It brings the owner’s calibration" in have_worker_do("Check now")
    assert "The draft has the latest version" in have_worker_do("Take it into the draft")
    assert other.do(_priors_taken) == priors

    owner.click("Revoke the key")
    owner.click("Revoke the key")
    assert "its owner has revoked it" in have_worker_do("Check now")
    assert school.query("SELECT sender FROM pooling_receivedtotals") == [("large",)]
    assert other.do(_draft, "arithmetic") == merged
