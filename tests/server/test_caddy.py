"""The deployment guide's Caddyfile, run on loopback. Caddy's own authority stands in for a public one."""

import json
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

import pytest

from server.accounts.throttling import Allowance
from tests.ports import reserve_port
from tests.waiting import until

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")

NAME = "cinq.school.example"
GUIDE = Path(__file__).parents[2] / "docs" / "deploy.md"
ON_LOOPBACK = """{{
    admin off
    default_bind 127.0.0.1
    http_port {http}
    https_port {https}
    storage file_system {folder}
    skip_install_trust
    ocsp_stapling off
    renew_interval 200ms
    cert_issuer internal {{
        lifetime 6s
    }}
}}
"""


class Caddy:
    def __init__(self, folder):
        self.folder, self.http, self.https = folder, reserve_port(self), reserve_port(self)
        self.host, self.cookies = f"{NAME}:{self.https}", SimpleCookie()

    def connect(self):
        """As a browser does: it checks the name, the dates and the authority."""
        trust = ssl.create_default_context(cafile=self.folder / "pki" / "authorities" / "local" / "root.crt")
        with socket.create_connection(("127.0.0.1", self.https), timeout=30) as plain:
            return trust.wrap_socket(plain, server_hostname=NAME)

    def serial(self):
        with suppress(OSError), self.connect() as connection:
            return connection.getpeercert()["serialNumber"]

    def request(self, path, body=None, headers=()):
        sent = {"Host": self.host, "Cookie": self.cookies.output(attrs=[], header="", sep=";").strip()}
        with closing(HTTPConnection(NAME)) as connection:
            connection.sock = self.connect()
            connection.request("POST" if body else "GET", path, body, sent | dict(headers))
            response = connection.getresponse()
            response.text = response.read().decode()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return response


def failures_from(address):
    return Allowance("sign-in address", address, most=1).wait([]) > 0


@pytest.fixture
def caddy(school, tmp_path):
    caddy, (recipe,) = Caddy(tmp_path / "caddy"), re.findall("```caddyfile\n(.*?)```", GUIDE.read_text(), re.DOTALL)
    options = ON_LOOPBACK.format(http=caddy.http, https=caddy.https, folder=caddy.folder)
    (tmp_path / "Caddyfile").write_text(options + recipe.replace(":8000", f":{school.server.port}"))
    school.server.stop()
    command = [shutil.which("caddy"), "run", "--config", tmp_path / "Caddyfile"]
    with (
        school.start("serve", "--behind-proxy", "--port", school.server.port, "--workers", 1, "--no-worker"),
        subprocess.Popen(command, env={"HOME": str(tmp_path)}) as process,
    ):
        try:
            until(lambda: school.server.answers() and caddy.serial())
            yield caddy
        finally:
            process.terminate()


def test_the_recipe_gets_and_renews_a_certificate_and_cinq_works_behind_it(caddy, school):
    first = caddy.serial()
    password = school.cinq("add-user", "head", "--role", "admin")["password"]
    token = re.search('name="csrfmiddlewaretoken" value="(.*?)"', caddy.request("/sign-in/").text)[1]
    form = urlencode({"username": "head", "password": password, "csrfmiddlewaretoken": token})
    as_a_browser = {"Origin": f"https://{caddy.host}", "Content-Type": "application/x-www-form-urlencoded"}
    assert caddy.request("/sign-in/", form, as_a_browser).status == 302
    assert caddy.cookies["sessionid"]["secure"]

    health = caddy.request("/school/")
    assert ("Installing on phones" in health.text, "put Caddy in front" in health.text) == (True, False)
    assert health.headers["Strict-Transport-Security"]
    assert f'href="https://{caddy.host}/app/#sign-in/"' in caddy.request("/join/").text
    assert caddy.request("/app/service-worker.js").status == 200

    with closing(HTTPConnection("127.0.0.1", caddy.http, timeout=30)) as plain:
        plain.request("GET", "/join/", headers={"Host": NAME})
        assert plain.getresponse().headers["Location"].startswith(f"https://{NAME}")

    for header, claimed in [("X-Forwarded-For", "192.0.2.1"), ("X_Forwarded_For", "192.0.2.2")] * 3:
        wrong = json.dumps({"username": "nobody", "password": "wrong"})
        assert caddy.request("/api/sign-in", wrong, {header: claimed, "X_Forwarded_Proto": "http"}).status == 401
    blamed = [each for each in ("127.0.0.1", "192.0.2.1", "192.0.2.2") if school.do(failures_from, each)]
    assert blamed == ["127.0.0.1"]

    until(lambda: caddy.serial() not in (first, None))
