"""Launches in Chromium, from a platform on another site: 127.0.0.2 is cross-site to 127.0.0.1."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from playwright.sync_api import expect

from tests.chromium import Tab
from tests.platform import DEEP_LINKING, INSTRUCTOR, Platform, verified


@pytest.fixture
def lms(school):
    with Platform(tool=school.server.address) as platform:
        yield platform


def register(tab, lms):
    page = tab.page
    page.goto("/school/platforms/")
    tab.check()
    tab.click("Register an LMS", "link")
    page.select_option("[name=kind]", "other")
    page.locator("summary").click()
    for name, value in (lms.details | {"deployments": lms.deployment}).items():
        page.fill(f"[name={name}]", value)
    page.get_by_label("Arithmetic").check()
    tab.check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("keys were fetched")


def without_third_party_cookies(browser, lms):
    tab = Tab(browser, lms.tool)
    blocked = {"disableThirdPartyCookieMetadata": True, "disableThirdPartyCookieHeuristics": True}
    tab.page.context.new_cdp_session(tab.page).send(
        "Network.setCookieControls", {"enableThirdPartyCookieRestriction": True} | blocked
    )
    return tab


def test_from_registering_to_a_students_quiz_in_a_frame_with_third_party_cookies_blocked(browser, tab_of, lms):
    register(admin := tab_of("head", "--role", "admin"), lms)
    page = without_third_party_cookies(browser, lms).page
    frame = page.frame_locator("iframe")

    page.goto(lms.page(lms.deep_linking("teacher")))
    frame.get_by_label("Grade").fill("7")
    keeps_a_plain_cookie = "() => (document.cookie = 'plain=1; SameSite=None; Secure', document.cookie != '')"
    assert not frame.locator("body").evaluate(keeps_a_plain_cookie)
    frame.get_by_role("button", name="Make the class").click()
    frame.locator("[value='course=sums&chapter=adding']").check()
    frame.get_by_role("button", name="Add to my course").click()
    expect(frame.get_by_role("heading", name="Added to the course")).to_be_visible()
    (item,) = verified(lms.returned[0], admin.page.request.get("/lms/keys/").json())[DEEP_LINKING + "content_items"]

    page.goto(lms.page(lms.message("pupil", custom=item["custom"])))
    expect(frame.get_by_role("heading", level=1)).to_contain_text("Adding")
    expect(frame.locator("header")).to_contain_text("Pupil")
    frame.get_by_role("button", name="Start the quiz").click()
    expect(frame.locator("input[type=radio]").first).to_be_visible()
    frame.get_by_role("button", name="Sign out").click()
    expect(frame.get_by_role("heading", level=1)).to_have_text("Open Cinq from your course")

    with Platform("127.0.0.3") as stranger:
        stranger.routes["/course"] = lambda _request: (200, {}, f'<iframe src="{lms.tool}/lms/closed/"></iframe>')
        with page.expect_event("framenavigated", lambda frame: frame.url.startswith("chrome-error:")):
            page.goto(f"{stranger.address}/course")

    admin.page.goto("/school/students/?q=pupil")
    for link in ("Pupil", "merge the two"):
        admin.click(link, "link")
    admin.page.fill("[name=username]", "ada")
    admin.click("Find it")
    admin.check()
    admin.page.goto("/school/platforms/readmit/?platform=1")
    admin.check()
    admin.page.goto(lms.page(lms.message("pupil"), framed=False))
    expect(admin.page.locator("header")).to_contain_text("Pupil")
    assert admin.page.goto("/school/platforms/").status == 403


def add_platform(school, lms):
    row = lms.details | {"deployments": json.dumps([lms.deployment]), "enabled": 1}
    row |= {"key_set": "{}", "keys_fetched": 0, "refusal": ""}
    school.query(f"insert into lms_platform ({','.join(row)}) values ({','.join('?' * len(row))})", *row.values())
    school.query("insert into lms_platform_courses (platform_id, course_id) select 1, id from courses_course")


def test_a_frame_that_keeps_no_cookie_at_all_offers_a_new_tab(browser, school, lms):
    add_platform(school, lms)
    tab = Tab(browser, lms.tool)
    fields = lms.initiation(lms.deep_linking("teacher"))
    # The login's first reply goes to another client, so the frame arrives as one that dropped the cookie.
    trying = requests.post(f"{lms.tool}/lms/login/", fields, allow_redirects=False).headers["Location"]
    tab.page.goto(trying)
    tab.check()
    lms.routes["/course"] = lambda _request: (200, {}, f'<iframe src="{lms.tool}{trying}"></iframe>')
    tab.page.goto(f"{lms.address}/course")
    with tab.page.context.expect_page() as opened:
        tab.page.frame_locator("iframe").get_by_role("link", name="Open Cinq in a new tab").click()
    tab.page = opened.value
    tab.page.get_by_label("Grade").fill("7")
    tab.check()
    tab.click("Make the class")
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Choose what to add")
    tab.check()
    tab.page.goto("/lms/login/")
    tab.check()


def test_of_one_launch_sent_four_times_at_once_one_gets_in(school, lms):
    add_platform(school, lms)
    asked = lms.initiation(lms.message("teacher", INSTRUCTOR))
    begun = requests.post(f"{lms.tool}/lms/login/", asked, allow_redirects=False)
    options = {"headers": {"Cookie": begun.headers["Set-Cookie"].partition(";")[0]}, "allow_redirects": False}
    goal = requests.get(lms.tool + begun.headers["Location"], **options).headers["Location"]
    fields, together = lms.authorise(dict(parse_qsl(urlsplit(goal).query))), Barrier(4)

    def send(_):
        together.wait()
        return requests.post(f"{lms.tool}/lms/launch/", fields, **options).status_code

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(send, range(4))) == [302, 401, 401, 401]
