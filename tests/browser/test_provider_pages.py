"""An admin sets up the school's provider, and people sign in through it."""

from tests.chromium import Tab
from tests.provider import CLIENT, SECRET, running_provider


def test_an_admin_sets_a_provider_and_a_student_comes_through_it_to_a_pairing_code(school, browser, tab_of):
    admin, address = tab_of("head", "--role", "admin"), school.server.address
    with running_provider(address, "127.0.0.2") as provider:  # another site, as far as cookies go
        admin.click("Connections", "link")
        admin.check()
        assert admin.page.get_by_label("Redirect address").input_value() == provider.redirect_uri
        typed = {"issuer": provider.issuer, "client_id": CLIENT, "secret": SECRET}
        for name, value in (typed | {"username_claim": "preferred_username"}).items():
            admin.page.fill(f"[name={name}]", value)
        admin.page.get_by_label("Users cannot choose").check()
        admin.click("Test and save")
        admin.check()
        admin.picture("provider")

        provider.person = {"sub": "1", "preferred_username": "ada"}
        tab = Tab(browser, address)
        tab.page.goto("/account/phone/")
        tab.check()
        tab.picture("sign-in with a provider")
        tab.click("Use my school account", "link")
        tab.click("Continue", "link")
        tab.press("Show my pairing code")
        code = tab.page.inner_text(".pairing-code")
        assert school.request("/api/pair", {"pairing_code": code})[0] == 200
        tab.click("Sign out")

        provider.person = {"sub": "2", "email": "h.teacher@school.example"}
        tab.click("Use my school account", "link")
        tab.click("Continue", "link")
        tab.check()
        tab.picture("linking accounts")
        tab.page.fill("[name=username]", "head")
        tab.page.fill("[name=password]", school.passwords["head"])
        tab.click("Link and sign in")
        assert tab.page.url == f"{address}/school/"

        admin.click("Remove the provider")
        admin.click("Remove the provider")
        assert "No provider is set" in admin.page.inner_text("main")
