import re

from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from mobile_app.screens.commands import SetGoal
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.suggesting import reason_for, title_of
from tests.blocking import sync
from tests.chromium import Tab
from tests.mobile_app.playing import plan_in, take_quiz
from tests.setting_work import phone_with_course


def on_the_phone(profile):
    sync(profile)
    plan = plan_in(study := DeviceStudy(profile, "sums"))
    return plan and [
        words for step in plan.steps for words in (title_of(step), reason_for(study, study.advice(), step))
    ]


def test_phone_browser_and_tutor_show_one_plan_whoever_sets_the_goal(school, browser, tab_of, tmp_path):
    phone = phone_with_course(school, tmp_path / "phone")
    take_quiz(DeviceStudy(phone, "sums"), "counting", [True] * 5)
    take_quiz(DeviceStudy(phone, "sums"), "adding", [False] * 5)
    sync(phone)
    tutor, student = tab_of("tom", "--role", "tutor", "--class", "7A"), tab_of("ada")
    scriptless = Tab(browser, school.server.address, java_script_enabled=False)
    scriptless.sign_in("ada", school.passwords["ada"])
    ((ada,),) = school.query("SELECT id FROM accounts_user WHERE username = 'ada'")

    def agreed():
        steps = on_the_phone(phone)
        student.page.goto("/play/sums/plan/")
        expect(student.page.locator(".way:has(.kicker) :is(b, .caption)")).to_have_text(steps)
        tutor.page.goto(f"/classes/1/student/?student={ada}")
        expect(tutor.page.locator("#over-time table").first).to_be_visible()
        expect(tutor.page.locator("#plan li > *")).to_have_text(steps)
        return steps[::2]

    scriptless.press("Set a goal", "link")
    scriptless.press("Pick a goal on the map", "link")
    scriptless.press("Next", "link", exact=True)  # grade
    scriptless.press("Times tables", "link")
    scriptless.press("Make this my goal")
    titles = agreed()
    assert titles.index("Adding") < titles.index("Times tables")
    assert not any("Counting" in title for title in titles)

    tutor.page.get_by_label("New goal").select_option(label="Squares")
    tutor.press("Set the goal")
    expect(tutor.page.locator("#over-time table").first).to_be_visible()  # the page has stopped loading parts
    expect(tutor.page.locator("#plan h3").last).to_have_text("Goal: Squares set by a tutor")
    assert agreed()[-1] == "Squares"
    assert plan_in(DeviceStudy(phone, "sums")).goal.by_tutor
    tutor.check()
    for page in "plan/", "map/", "":
        student.page.goto(f"/play/sums/{page}")
        student.check()

    tutor.press("Clear the goal")
    assert on_the_phone(phone) is None

    perform(DeviceStudy(phone, "sums"), SetGoal("chapter:adding"), {})
    assert agreed() == ["Adding"]
    scriptless.page.goto("/play/sums/")
    scriptless.press("Read the lesson")
    while not scriptless.page.get_by_text("You have reached your goal").count():
        scriptless.press(re.compile("quiz$"))
        for _ in range(5):
            scriptless.page.get_by_role("radio", name="right").press("Space")
            scriptless.press("Check")
            with scriptless.page.expect_navigation():
                scriptless.page.locator(".actions a").press("Enter")
    scriptless.press("You have reached your goal", "link")
    expect(scriptless.page.locator(".banner")).to_contain_text("You have reached your goal")
    assert on_the_phone(phone) == []
