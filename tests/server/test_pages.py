"""The pages that a browser gets."""

import re
from dataclasses import asdict

import pytest
from django.contrib.staticfiles.finders import get_finders
from django.test import Client

from mobile_app.kivy_app.theme import LIGHT, TYPE
from server.accounts.models import Origin, User


@pytest.fixture
def page_of(cinq, sums):
    def overview(role, *options, name=None):
        browser = Client()
        return browser.post("/sign-in/", cinq("add-user", name or role, "--role", role, *options), follow=True).text

    return overview


def test_a_stranger_is_sent_to_sign_in_and_told_of_a_wrong_password(db, client):
    assert client.get("/").url == "/sign-in/?next=/"
    assert "do not match" in client.post("/sign-in/", {"username": "ada", "password": "guess"}).text


def test_signing_in_needs_the_forms_own_token(cinq):
    assert Client(enforce_csrf_checks=True).post("/sign-in/", cinq("add-user", "ada")).status_code == 403


@pytest.mark.parametrize(
    ("role", "options", "shown"),
    [
        ("student", ["--class", "7A"], {"Find my level", "Arithmetic"}),
        ("expert", ["--course", "sums"], {"Your courses", "Arithmetic"}),
        ("tutor", ["--class", "7A"], {"Who needs help", "Arithmetic", "7A"}),
        ("admin", [], {"riddle"}),
    ],
)
def test_signing_in_leads_each_role_to_its_own(cinq, page_of, phone, role, options, shown):
    cinq("add-class", "8B", "--grade", 8)
    phone.sync({"kind": "riddle"})
    page = re.sub(r"<(input|body)[^>]*>", "", page_of(role, *options))  # a random token could spell a class's name
    words = "Find my level", "Your courses", "Who needs help", "Arithmetic", "7A", "8B", "riddle"
    assert {each for each in words if each in page} == shown


def test_an_unknown_address_leads_back_to_the_overview(client):
    response = client.get("/nowhere")
    assert (response.status_code, 'href="/"' in response.text) == (404, True)


@pytest.mark.parametrize("page", ["/api/docs", "/sign-in/"])
def test_every_script_and_style_comes_from_this_server(db, client, page):
    links = set(re.findall(r'(?:src|href)="([^"]+)"', client.get(page).text)) - {"/", "data:,", "#content"}
    assert links
    for link in links:
        assert link.startswith(("/static/", "/join/", "/sign-in/", "/account/"))
        assert client.get(link).status_code == 200


def test_the_web_has_the_apps_palette_and_type_scale(client):
    sheets = [path for finder in get_finders() for path, _ in finder.list([]) if path.endswith(".css")]
    css = "".join(client.get(f"/static/{path}").getvalue().decode() for path in sheets if "ninja" not in path)
    app = {name: "#" + bytes(round(255 * part) for part in rgba[:3]).hex() for name, rgba in asdict(LIGHT).items()}
    web = {name.replace("-", "_"): colour for name, colour in re.findall(r"--([a-z-]+): (#\w+);", css)}
    assert web.items() <= app.items()
    assert len(re.findall(r"#[0-9a-fA-F]{3,8}\b", css)) == len(web) > 0
    assert {16 * float(size) for size in re.findall(r"font(?:-size)?: ([\d.]+)rem", css)} == {*asdict(TYPE).values()}


def test_simulated_answers_are_called_simulated_even_where_no_student_is_listed(page_of, phone, answer):
    phone.sync(answer(), answer())
    assert "simulated" not in page_of("expert", "--course", "sums", name="eve")
    User.objects.update(origin=Origin.SIMULATED)
    assert "Some of its answers come from simulated students" in page_of("expert", "--course", "sums")


def test_a_reported_question_reaches_its_author_as_text_until_it_is_edited(cinq, client, phone, answer, edit, folder):
    report = {key: answer()[key] for key in ("id", "course", "time", "sitting", "question", "version")}
    phone.sync(report | {"kind": "problem_report", "problem": "cannot_show", "note": "<b>no picture</b>"})
    client.post("/sign-in/", cinq("add-user", "eve", "--role", "expert", "--course", "sums"))
    assert "adding-0" in client.get("/studio/sums/quality/").text
    assert "&lt;b&gt;no picture" in client.get("/studio/sums/quality/question/?question=adding-0").text

    edit("questions/adding.toml", "Question adding-0?", "Mended?")
    cinq("import", folder, "--course", "sums")
    assert "adding-0" not in client.get("/studio/sums/quality/").text
