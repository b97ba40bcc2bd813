"""From a refit to a rollback, with a phone that follows both."""

from playwright.sync_api import expect

from mobile_app.device.folder import Device
from mobile_app.device.study import DeviceStudy
from tests.blocking import sync
from tests.builders import write_answers
from tests.mobile_app.playing import take_quiz

PATIENCE = 120_000  # milliseconds, for a worker to start and finish


def follow(profile):
    """The release that the phone then has, and whether it takes the first question for harder than the third."""
    sync(profile)
    sync(profile)
    release = DeviceStudy(profile, "sums").release
    place = {item.partition("@")[0]: n for n, item in enumerate(release.outline.bank.items)}
    difficulty = release.tuning.parameters.b
    return release.manifest.number, difficulty[place["adding-0"]] > difficulty[place["adding-2"]]


def test_an_admin_refits_pushes_and_rolls_back_and_a_phone_follows_both(tab_of, school, tmp_path):
    school.cinq("import-answers", write_answers(tmp_path / "simulated.csv", 60), "--course", "sums")
    profile = school.sign_in(Device(tmp_path / "phone"))
    profile.want("sums")
    assert follow(profile) == (1, False)
    take_quiz(DeviceStudy(profile, "sums"), "adding", [True] * 5)
    sync(profile)
    school.request("/api/sync", {"clock": 0, "records": [{"kind": "scribble" * 40}]}, profile.account.token)
    tab = tab_of("head", "--role", "admin")
    page, main = tab.page, tab.page.locator("main")

    def go_to(name):
        with page.expect_navigation():
            main.get_by_role("link", name=name, exact=True).click()

    def phones_on(release):
        page.reload()
        return page.get_by_role("row", name=f"Release {release}").get_by_role("cell").last

    go_to("Models")
    tab.check()
    go_to("Arithmetic")
    page.get_by_role("button", name="Refit now").press("Enter")
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(main).to_contain_text("No worker is running")
    tab.check()
    with school.start("worker"):
        expect(main).to_contain_text("The new models are", timeout=PATIENCE)
        tab.check()
        assert follow(profile) == (1, False)
        page.get_by_role("button", name="Push to phones").click()
        expect(main).to_contain_text("Release 2 is live, with the new models")
        expect(phones_on(2)).to_have_text("0")
        assert follow(profile) == (2, True)
        expect(phones_on(2)).to_have_text("1")

        go_to("Roll back…")
        tab.check()
        page.get_by_role("button", name="Roll back").click()
        expect(main).to_contain_text("Rolled back. Release 3 is live")
        assert follow(profile) == (3, False)
        expect(phones_on(3)).to_have_text("1")

        go_to("Use")
        page.get_by_role("button", name="Count").click()
        expect(page.get_by_role("button", name="Count again")).to_be_visible(timeout=PATIENCE)
        expect(page.get_by_role("row", name="Quizzes finished")).to_contain_text("1")
        tab.check()
        go_to("Health")
        expect(main).to_contain_text("Running")
        tab.check()
    go_to("See the record")
    main.locator("summary").click()
    tab.check()
    go_to("Health")
    expect(main).to_contain_text("No worker is running")
