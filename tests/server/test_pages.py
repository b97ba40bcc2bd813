"""The pages that a browser gets."""

import re
from dataclasses import asdict

import pytest
from django.contrib.staticfiles.finders import get_finders
from django.test import Client

from mobile_app.theme import LIGHT, TYPE
from server.accounts.models import Origin, User


@pytest.fixture
def page_of(cinq, sums):
    def overview(role, *options):
        browser = Client()
        return browser.post("/sign-in/", cinq("add-user", role, "--role", role, *options), follow=True).text

    return overview


def test_a_stranger_is_sent_to_sign_in_and_told_of_a_wrong_password(db, client):
    assert client.get("/").url == "/sign-in/?next=/"
    assert "do not match" in client.post("/sign-in/", {"username": "ada", "password": "guess"}).text


def test_signing_in_needs_the_forms_own_token(cinq):
    assert Client(enforce_csrf_checks=True).post("/sign-in/", cinq("add-user", "ada")).status_code == 403


@pytest.mark.parametrize(
    ("role", "options", "shown"),
    [
        ("student", ["--class", "7A"], {"in the app"}),
        ("expert", ["--course", "sums"], {"Arithmetic"}),
        ("tutor", ["--class", "7A"], {"Arithmetic", "7A", "<td>ada"}),
        ("admin", [], {"Arithmetic", "7A", "<td>ada", "8B", "<td>ben", "riddle"}),
    ],
)
def test_the_overview_shows_each_role_its_own(cinq, page_of, phone, role, options, shown):
    cinq("add-class", "8B", "--grade", 8)
    cinq("add-user", "ben", "--class", "8B")
    phone.sync({"kind": "riddle"})
    page = re.sub(r"<input[^>]*>", "", page_of(role, *options))  # a random token could spell a class's name
    assert {
        each for each in ("in the app", "Arithmetic", "7A", "<td>ada", "8B", "<td>ben", "riddle") if each in page
    } == shown


def test_a_name_stays_text(cinq, page_of):
    cinq("add-user", "ben", "--class", "7A", "--name", "<b>Ben</b>")
    assert "&lt;b&gt;Ben&lt;/b&gt;" in page_of("admin")


def test_an_unknown_address_leads_back_to_the_overview(client):
    response = client.get("/nowhere")
    assert (response.status_code, 'href="/"' in response.text) == (404, True)


@pytest.mark.parametrize("page", ["/api/docs", "/sign-in/"])
def test_every_script_and_style_comes_from_this_server(db, client, page):
    links = set(re.findall(r'(?:src|href)="([^"]+)"', client.get(page).text)) - {"/", "data:,", "#content"}
    assert links
    for link in links:
        assert link.startswith("/static/") or link in ("/join/", "/sign-in/")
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
    User.objects.update(origin=Origin.SIMULATED)
    assert "2 of its answers come from simulated students" in page_of("expert", "--course", "sums")


def test_a_reported_question_reaches_its_author_as_text_until_it_is_edited(cinq, page_of, phone, answer, edit, folder):
    report = {key: answer()[key] for key in ("id", "course", "time", "sitting", "question", "version")}
    phone.sync(report | {"kind": "problem_report", "problem": "cannot_show", "note": "<b>no picture</b>"})
    page = page_of("expert", "--course", "sums")
    assert all(words in page for words in ("adding-0", "does not show (1)", "&lt;b&gt;no picture"))
    assert "adding-0" not in page_of("tutor", "--class", "7A")

    edit("questions/adding.toml", "Question adding-0?", "Mended?")
    cinq("import", folder, "--course", "sums")
    assert "adding-0" not in page_of("admin")
