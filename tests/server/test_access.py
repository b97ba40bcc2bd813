"""Every address against every kind of caller. An address with no row in `ACCESS` fails."""

import re
from copy import deepcopy
from functools import cache
from http.cookies import SimpleCookie

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from server.accounts.models import User
from server.accounts.tokens import issue_token
from server.api.routes import api
from server.releases.apk import apk_path
from server.releases.models import live_release

# An insider belongs to the class 7A or its course, and a stranger to another.
CALLERS = {
    "student": ["--class", "7A"],
    "strange-student": ["--class", "8B"],
    "tutor": ["--role", "tutor", "--class", "7A"],
    "strange-tutor": ["--role", "tutor", "--class", "8B"],
    "expert": ["--role", "expert", "--course", "sums"],
    "strange-expert": ["--role", "expert", "--course", "shapes"],
    "admin": ["--role", "admin"],
}
STUDENTS = {"student": 200, "strange-student": 200}
OF_CLASS = {"nobody": 302, "tutor": 200, "strange-tutor": 404, "admin": 200}

# The status for anyone not named, and for those who get another. A caller has both a session and a token.
ACCESS = {
    "GET /": (302, {"tutor": 200, "strange-tutor": 200}),
    "POST /catch-up/": (403, {"nobody": 302, "tutor": 302, "strange-tutor": 302}),
    "GET /sign-in/": (302, {"nobody": 200}),
    "POST /sign-in/": (302, {}),
    "POST /sign-out/": (302, {}),
    "POST /language/": (302, {}),
    "GET /play/": (403, dict.fromkeys(STUDENTS, 303) | {"nobody": 302}),
    "GET /play/-/reading/": (403, STUDENTS | {"nobody": 302}),
    "GET /play/-/join-class/": (403, STUDENTS | {"nobody": 302}),
    "GET /join/": (200, {}),
    "GET /join/class/": (200, {}),
    "POST /join/class/": (400, {}),
    "GET /account/": (200, {"nobody": 302}),
    "POST /account/": (400, {"nobody": 302}),
    "GET /account/email/": (200, {"nobody": 302} | dict.fromkeys(STUDENTS, 403)),
    "GET /account/log/": (200, {"nobody": 302} | dict.fromkeys(STUDENTS, 403)),
    "GET /lms/same-person/": (302, {}),
    "GET /account/phone/": (403, STUDENTS | {"nobody": 302}),
    "GET /account/provider/": (302, {}),
    "GET /account/provider/back/": (302, {"nobody": 400}),
    "GET /account/provider/link/": (302, {}),
    "GET /account/forgotten/": (200, {}),
    "GET /account/new-password/": (400, {}),
    "POST /account/reset-code/": (400, {}),
    "GET /join/app/cinq.apk": (200, {}),
    "GET /app/": (200, {}),
    "GET /app/service-worker.js": (200, {}),
    "GET /app/manifest.webmanifest": (200, {}),
    "GET /app/files/{digest}/{name}": (404, {}),
    "POST /app/trouble/": (400, {}),
    "GET /lms/login/": (401, {}),
    "GET /lms/launch/": (200, {}),
    "GET /lms/closed/": (200, {}),
    "GET /lms/keys/": (200, {}),
    "GET /lms/canvas.json": (200, {}),
    "GET /lms/set-up/": (403, {"nobody": 302, "tutor": 302, "strange-tutor": 302}),
    "GET /lms/choose/": (403, {"nobody": 302, "tutor": 302, "strange-tutor": 302}),
    "GET /classes/": (403, {"nobody": 302, "tutor": 200, "strange-tutor": 200, "admin": 200}),
    "GET /studio/": (403, {"nobody": 302, "expert": 200, "strange-expert": 200, "admin": 200}),
    "GET /api/": (404, {}),
    "GET /api/docs": (200, {}),
    "GET /api/openapi.json": (200, {}),
    "GET /api/health": (200, {}),
    "GET /api/metrics": (401, {}),
    "GET /api/library": (401, {}),
    "GET /api/library/{course}/{version}.zip": (401, {}),
    "POST /api/library/{course}/totals": (401, {}),
    "GET /xapi/about": (200, {}),
    "POST /xapi/statements": (401, {}),
    "POST /api/erased": (200, {}),
    "POST /api/sign-in": (403, STUDENTS | {"nobody": 401}),
    "POST /api/sign-up": (400, {}),
    "POST /api/reset-password": (400, {}),
    "POST /api/pair": (400, {}),
    "POST /api/join-class": (401, dict.fromkeys(STUDENTS, 400)),
    "POST /api/change-password": (401, dict.fromkeys(STUDENTS, 400)),
    "POST /api/sign-out": (401, dict.fromkeys(STUDENTS, 204)),
    "POST /api/sync": (401, STUDENTS),
    "GET /api/courses/{course}/parts/{digest}": (401, {"student": 200, "strange-student": 404}),
}
# Who may read each of these words, in the reply to any request.
SECRETS = {"Ada Insider": {"tutor", "admin"}, "Arithmetic": {"student", "tutor", "expert", "admin"}}


# Every address under one of these is for the callers named, and tells all others nothing.
AREAS = {
    "/studio/{course}/": {"expert", "admin"},
    "/classes/{school_class}/": {"tutor", "admin"},
    "/school/": {"admin"},
    "/play/{course}/": {"student"},
}
TURNED_AWAY = (403, 404)


def routes(patterns, prefix="/"):
    for each in patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(each.pattern))
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def routes_under(area):
    return [route for route in routes(get_resolver().url_patterns) if route.startswith(area)]


def test_every_page_and_endpoint_has_a_row():
    in_areas = {route for area in AREAS for route in routes_under(area)}
    assert set(routes(get_resolver().url_patterns)) - in_areas == {row.split()[1] for row in ACCESS}
    paths = api.get_openapi_schema()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} <= ACCESS.keys()


@pytest.fixture
def ask(cinq, sums, folder, edit):
    """Call it with a row of `ACCESS` and a caller."""
    edit("course.toml", "Arithmetic", "Geometry")
    cinq("import", folder, "--course", "shapes")
    cinq("publish", "shapes")
    cinq("add-class", "8B", "--grade", 8, "--course", "shapes")
    User.objects.filter(username="ada").update(name="Ada Insider")
    apk_path().parent.mkdir(parents=True, exist_ok=True)
    apk_path().write_bytes(b"app")
    cards = {caller: cinq("add-user", caller, *options) for caller, options in CALLERS.items()}

    names = {
        "course": "sums",
        "school_class": sums.classes.get().pk,
        "digest": live_release(sums).digest,
        "version": "a",
    }
    names["name"] = "chapters"
    client = Client()

    @cache
    def credentials(caller):
        if caller not in cards:
            return {}, {}
        (browser := Client()).force_login(user := User.objects.get(username=caller))
        return browser.cookies, {"Authorization": f"Bearer {issue_token(user)}"}

    def request(row, caller, enforce_csrf_checks=False):
        method, path = row.format(**names).split()
        cookies, headers = credentials(caller)
        if row in ACCESS and method == "POST":  # it may sign the caller out
            credentials.cache_clear()
        client.cookies, client.handler.enforce_csrf_checks = SimpleCookie(deepcopy(cookies)), enforce_csrf_checks
        if method != "POST":
            return client.generic(method, path, headers=headers)
        if not path.startswith("/api/"):
            return client.post(path, cards.get(caller, cards["student"]), headers=headers)
        body = cards.get(caller, {"username": "ada", "password": "guess"}) | {"clock": 0, "students": []}
        body |= dict.fromkeys(["class_code", "pairing_code", "reset_code", "new_password"], "guess")
        return client.post(path, body, content_type="application/json", headers=headers)

    return request


def test_each_caller_gets_what_the_table_says_and_nothing_of_another_class(ask):
    readers = {words: set() for words in SECRETS}
    roster = {"GET /classes/{school_class}/students/": (403, OF_CLASS)}
    for row, (usual, others) in (ACCESS | roster).items():
        for caller in ["nobody", *CALLERS]:
            response = ask(row, caller)
            assert response.status_code == others.get(caller, usual), (row, caller)
            assert "default-src 'none'" in response["Content-Security-Policy"], row
            body = response.getvalue()
            for words in SECRETS:
                readers[words] |= {caller} if words.encode() in body else set()
    assert readers == SECRETS


@pytest.mark.parametrize("area", AREAS)
def test_an_area_opens_to_its_own_people_and_takes_no_form_without_its_token(ask, area):
    for caller in AREAS[area]:
        assert ask(f"GET {area}", caller).status_code == 200
    for route in routes_under(area):
        assert ask(f"POST {route}", "admin", enforce_csrf_checks=True).status_code == 403
        for row in f"GET {route}", f"POST {route}":
            assert ask(row, "nobody")["Location"].startswith("/sign-in/"), row
            for caller in CALLERS.keys() - AREAS[area]:
                response = ask(row, caller)
                assert response.status_code in TURNED_AWAY, (row, caller)
                assert b"Arithmetic" not in response.getvalue()


def test_no_form_is_taken_without_its_csrf_token(ask):
    sessionless = "POST /api/", "POST /xapi/", "POST /app/trouble/"
    forms = [row for row in ACCESS if not row.startswith(("GET", *sessionless))]
    assert {ask(row, "admin", enforce_csrf_checks=True).status_code for row in forms} == {403}


def test_a_browser_session_opens_no_endpoint_and_a_token_no_page(phone, client):
    client.force_login(phone.user)
    assert client.post("/api/sync", {"clock": 0}, content_type="application/json").status_code == 401
    assert phone.client.get("/").status_code == 302
