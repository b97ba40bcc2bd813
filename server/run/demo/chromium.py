"""Headless Chromium, driven through its DevTools pipe. It can reach nothing but loopback."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

PROGRAM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
OPTIONS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
]
_QUIET = ["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"]
_PATIENCE = 120  # seconds


class PageError(Exception):
    """A script threw, or its page went away while it ran."""


class Chromium:
    """What it stores lies in `profile`, and is there again for the next browser that is given that folder."""

    def __init__(self, profile: Path, *options: str) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_PATIENCE)
        self._ids, self._unread = count(1), bytearray()
        as_root = ["--no-sandbox"] * (os.geteuid() == 0)
        command = [str(PROGRAM), *OPTIONS, *_QUIET, *as_root, *options, f"--user-data-dir={profile}"]
        with theirs:  # it reads its orders from descriptor 3, and answers on 4
            self._process = subprocess.Popen(
                ["sh", "-c", 'exec "$@" --remote-debugging-pipe 3<&0 4>&0 </dev/null', "-", *command],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def new_tab(self) -> "ChromiumTab":
        return ChromiumTab(self, self.call("Target.createTarget", url="about:blank")["targetId"])

    def call(self, method: str, session: str = "", **params: object) -> Any:
        order = {"id": next(self._ids), "method": method, "params": params} | (
            {"sessionId": session} if session else {}
        )
        self._socket.sendall(json.dumps(order).encode() + b"\0")
        while (reply := self._read()).get("id") != order["id"]:
            pass
        if "error" in reply:
            raise PageError(reply["error"]["message"])
        return reply["result"]

    def close(self) -> None:
        if self._process.poll() is None:
            with suppress(ConnectionError):
                self.call("Browser.close")
            self._process.wait(_PATIENCE)
        self._socket.close()

    def kill(self) -> None:
        """As a phone does to an app that is out of sight."""
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._socket.close()

    def _read(self) -> Any:
        while (end := self._unread.find(0)) < 0:
            if not (chunk := self._socket.recv(1 << 20)):
                raise ConnectionError("Chromium has stopped.")
            self._unread += chunk
        message, self._unread = self._unread[:end], self._unread[end + 1 :]
        return json.loads(message)


class ChromiumTab:
    def __init__(self, browser: Chromium, target: str) -> None:
        self._browser = browser
        self._session = browser.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]

    def call(self, method: str, **params: object) -> Any:
        return self._browser.call(method, self._session, **params)

    def open(self, address: str) -> None:
        self.call("Page.navigate", url=address)

    def evaluate(self, expression: str) -> Any:
        found = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in found:
            raise PageError(found["result"].get("description"))
        return found["result"].get("value")
