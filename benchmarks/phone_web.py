"""The web app in Chromium: a first visit to a real server, then starts and taps with that server stopped."""

import base64
import json
import os
import shutil
import sqlite3
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import psutil
from loopback import HOST, counting_relay
from report import Figure, at_most

from server.infra.launching import module_command
from server.run import demo
from server.run.demo.chromium import Chromium
from server.run.demo.server_process import ServerProcess
from server.run.demo.thumb import Thumb
from server.run.serving import free_port

_READING = 0.3  # seconds that a student spends on the feedback
_BROWSER_START = 3.0  # seconds, after which Chromium has stopped using the core for itself
# A screen counts as drawn once the frame that holds it has been painted. Moments are ms since the address was opened.
_WATCHING = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
const change = (isMet, node = document) => new Promise((done) => {
  const observer = new MutationObserver(() => isMet() && (observer.disconnect(), done()));
  observer.observe(node, { childList: true, subtree: true, attributes: true });
});
const main = () => document.querySelector("#screen [data-main]");
async function timedTap() {
  const [button, began] = [main(), performance.now()];
  button.click();
  await change(() => !button.isConnected && !document.querySelector("[aria-busy]"));
  return [began, await painted()];
}
const home = change(main).then(painted);
const isReady = () => "ready" in (document.body?.dataset ?? {});
const engine = change(isReady).then(() => location.search ? timedTap() : null).then((tap) => tap ?? true);
"""
# Through the app's own storage, as if it had synced and downloaded all this.
_PUT_IN = """async (zip) => {
  const files = JSON.parse(document.getElementById("files").textContent);
  const { startPython } = await import(`${files.code}python.js`);
  const { Storage } = await import(`${files.code}storage.js`);
  const [python, storage] = [await startPython(files), new Storage()];
  storage.mount(python.FS, "/cinq", await storage.open());
  python.runPython("import pathlib; [p.unlink() for p in list(pathlib.Path('/cinq').rglob('*')) if p.is_file()]");
  python.unpackArchive(Uint8Array.fromBase64(zip), "zip", { extractDir: "/cinq" });
  await storage.keep();
}"""


@contextmanager
def _browser(profile: Path, address: str, *, as_the_app_is: bool = True) -> Iterator[Thumb]:
    with closing(Chromium(profile)) as browser:
        tab = browser.new_tab()
        tab.call("Emulation.setDeviceMetricsOverride", width=360, height=640, deviceScaleFactor=1, mobile=True)
        tab.call("Page.enable")
        tab.call("Page.setBypassCSP", enabled=not as_the_app_is)
        tab.call("Page.addScriptToEvaluateOnNewDocument", source=_WATCHING)
        time.sleep(_BROWSER_START)
        tab.open(address)
        (thumb := Thumb(tab)).wait_until(lambda: tab.evaluate("engine"), "its first screen")
        yield thumb


@contextmanager
def _watching_memory() -> Iterator[list[float]]:
    """The MB of the largest page's process that are its own, as Chromium's task manager counts, with its workers."""
    seen, is_over = [0.0], threading.Event()

    def watch() -> None:
        while not is_over.is_set():
            with suppress(psutil.Error):
                pages = [p for p in psutil.Process().children(recursive=True) if "--type=renderer" in str(p.cmdline())]
                for _ in range(20):
                    seen.extend((used.rss - used.shared) / 1e6 for used in map(psutil.Process.memory_info, pages))
                    time.sleep(0.02)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield seen
    finally:
        is_over.set()
        watcher.join()


def first_visit(profile: Path, home: Path) -> tuple[str, list[Figure]]:
    """Returns the app's address too, where nothing listens any more."""
    environment = os.environ | {"CINQ_HOME": str(home)}

    def cinq(*arguments: object) -> Any:
        return json.loads(subprocess.check_output(module_command("server", *arguments, "--json"), env=environment))

    cinq("import", Path(demo.__file__).parent / "course", "--course", "maths")
    cinq("publish", "maths")
    cinq("add-class", "8A", "--grade", 8, "--course", "maths")
    password, sizes = cinq("add-user", "student", "--class", "8A")["password"], list[int]()
    with (
        ServerProcess(free_port(HOST, 0), environment) as server,
        counting_relay(server.port, sizes=sizes) as (port, _),
        _watching_memory() as memory,
        _browser(profile, address := f"http://{HOST}:{port}/app/") as thumb,
    ):
        seconds = thumb.tab.evaluate("home") / 1000
        thumb.fill(username="student", password=password)
        for words in "", "Tap to download", "Ready, with or without a network":
            thumb.tap(words)
        thumb.find("Ready to work offline")
    return address, [
        at_most("web app, first visit, with sign-in and the sample course: MB on the wire", sum(sizes) / 1e6, 7),
        Figure("web app, first visit on loopback, to the sign-in drawn: seconds", seconds),
        at_most("web app, first visit: peak memory, MB", max(memory), 150),
    ]


def put_in(profile: Path, address: str, folder: Path) -> None:
    """Replaces what the web app has stored by a copy of a phone's folder."""
    copy = shutil.copytree(folder, profile.with_name("to put in"))
    for path in copy.glob("*.sqlite3"):
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA journal_mode = DELETE")
    packed = Path(shutil.make_archive(str(copy), "zip", copy)).read_bytes()
    with _browser(profile, address, as_the_app_is=False) as thumb:
        thumb.tab.evaluate(f"({_PUT_IN})('{base64.b64encode(packed).decode()}')")


def _quiz(thumb: Thumb) -> Iterator[float]:
    """From home and back, by the main action. The ms of each tap that leads to a question."""
    while not thumb.words(".question"):
        thumb.tap()
    while thumb.words(".question"):
        if "Turn the card" in thumb.words(".actions"):
            thumb.tap()
        else:
            thumb.answer()
            thumb.give_up()
        time.sleep(_READING)
        began, drawn = thumb.tab.evaluate("timedTap()")
        if thumb.words(".question"):
            yield drawn - began
    thumb.go_home()


def offline(whose: str, profile: Path, address: str, quick: bool) -> Iterator[Figure]:
    with _watching_memory() as memory, _browser(profile, address) as thumb:  # alone, since watching takes time
        for _ in range(1 if quick else 3):
            list(_quiz(thumb))
        for screen in "Map", "Progress":
            thumb.tap(screen)
            thumb.go_home()
    yield at_most(f"web app, {whose}: peak memory, MB", max(memory), 150)
    starts = []
    for _ in range(1 if quick else 5):
        with _browser(profile, f"{address}?tap") as thumb:
            starts.append(thumb.tab.evaluate("Promise.all([home, engine])"))
    yield at_most(f"web app, {whose}: offline, home drawn, ms", median(home for home, _ in starts), 300)
    ready = median(tap[1] for _, tap in starts)
    yield at_most(f"web app, {whose}: the engine ready and a first tap answered, ms", ready, 1200)
    with _browser(profile, address) as thumb:
        taps = [ms for _ in range(2 if quick else 25) for ms in _quiz(thumb)]
    yield Figure(f"web app, {whose}: tap to the next question drawn, median ms", median(taps))
    yield at_most(f"web app, {whose}: the same, p99 of {len(taps)}, ms", np.percentile(taps, 99), 50)
