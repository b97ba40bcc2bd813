"""Firefox and WebKit, each as a tab for a `Thumb`. Playwright drives only its own builds of them."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

from server.run.demo.chromium import PageError
from server.run.demo.server_process import HOST
from tests.ports import reserve_port
from tests.waiting import until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("xvfb-run") and shutil.which("WebKitWebDriver")


class _WebDriverTab:
    def evaluate(self, expression):
        return self._execute({"script": f"return {expression}", "args": []})


class _Marionette(_WebDriverTab):
    """Firefox's own protocol: each message is JSON, after its length and a colon."""

    def connect(self, port):
        self._stream = socket.create_connection((HOST, port), timeout=120).makefile("rwb")
        self._read()
        self._call("NewSession", {})

    def open(self, address):
        self._call("Navigate", {"url": address})

    def _execute(self, script):
        return self._call("ExecuteScript", script)["value"]

    def _call(self, command, parameters):
        body = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(body), body))
        self._stream.flush()
        *_, error, result = self._read()
        if error:
            raise PageError(error["message"])
        return result

    def _read(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))


class _WebKit(_WebDriverTab):
    def connect(self, port):
        self._port, self._session = port, "/session"
        self._session += "/" + self._call("", {"capabilities": {}})["sessionId"]

    def open(self, address):
        self._call("/url", {"url": address})

    def _execute(self, script):
        return self._call("/execute/sync", script)

    def _call(self, path, message):
        with closing(HTTPConnection(HOST, self._port, timeout=120)) as connection:
            connection.request("POST", self._session + path, json.dumps(message))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        if reply.status != 200:
            raise PageError(value["message"])
        return value


def firefox(folder):
    port = reserve_port(tab := _Marionette())
    preferences = {"marionette.port": port, "network.dns.disabled": True}  # so that it reaches only loopback
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    return _running(tab, port, folder, FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", folder)


def webkit(folder):
    port = reserve_port(tab := _WebKit())
    return _running(tab, port, folder, "xvfb-run", "--auto-servernum", WEBKIT, f"--port={port}")


@contextmanager
def _running(tab, port, folder, *command):
    def listens():
        with suppress(ConnectionError), socket.create_connection((HOST, port)):
            return True

    environment = os.environ | {"HOME": str(folder), "TMPDIR": str(folder)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            until(listens)
            tab.connect(port)
            yield tab
        finally:
            os.killpg(process.pid, signal.SIGTERM)
