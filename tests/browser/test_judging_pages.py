from playwright.sync_api import expect

from mobile_app.device.study import DeviceStudy
from tests.blocking import sync
from tests.mobile_app.playing import take_quiz
from tests.setting_work import phone_with_course


def test_an_expert_judges_a_case_and_goes_from_a_poor_rating_to_a_ban(tab_of):
    tab = tab_of("expert", "--role", "expert", "--course", "sums")
    page = tab.page
    page.goto("/studio/sums/advice/")
    tab.check()
    tab.press("Judge a case", "link")
    tab.press("Skip this case", "link")
    page.goto("/studio/sums/advice/case/?chapter=times&strategy=revision")
    tab.check()
    page.get_by_label("Which chapter").select_option("squares")
    tab.press("Show Cinq’s suggestions")
    tab.check()
    for group in page.get_by_role("group").all():
        group.get_by_label("Weak" if group.locator("legend", has_text="Adding").count() else "Suitable").check()
    tab.press("Save the ratings")
    tab.check()
    tab.press("Pin Squares")
    tab.press("See the totals", "link")
    tab.check()
    tab.press("Forbid Adding")
    expect(page.locator("#poor")).to_contain_text("Forbidden")

    tab.press("Times tables", "link")
    tab.press("Lift the ruling on Squares")
    page.get_by_label("Chapter to pin or forbid").scroll_into_view_if_needed()
    page.get_by_label("Chapter to pin or forbid").select_option("counting")
    tab.press("Pin", exact=True)
    expect(page.locator("#rulings .tag")).to_have_text(["Forbidden in revision", "Pinned in revision"])
    tab.check()


def test_an_admin_opens_the_survey_and_a_student_answers_it_once(school, tab_of, tmp_path):
    take_quiz(DeviceStudy(profile := phone_with_course(school, tmp_path / "phone"), "sums"))
    sync(profile)
    admin = tab_of("head", "--role", "admin")
    admin.page.goto("/school/usage/")
    admin.press("Open the survey")
    admin.check()

    tab = tab_of("ada")
    tab.press("Tell us what you think", "link")
    tab.check()
    for question in tab.page.locator("fieldset").all():
        question.get_by_role("radio").nth(1).check()
    tab.press("Send")
    expect(tab.page.get_by_text("Thank you!")).to_be_visible()
    tab.press("Done", "link")
    expect(tab.page.get_by_text("Tell us what you think")).to_have_count(0)
    assert school.query("SELECT rest ->> 'points' FROM traces_record WHERE kind = 'survey_reply'") == [("[2,2,2,2,2]",)]
