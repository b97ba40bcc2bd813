"""Python as a browser gets it: nothing that the app imports is missing, and its snapshot only saves time."""

import json
import re
from pathlib import Path

import pytest

from tests.waiting import until
from tests.web_phone import needs_the_web_app

LEFT_OUT = re.sub("#.*", "", (Path(__file__).parents[2] / "web_runtime" / "left_out.txt").read_text()).split()
START = """async () => {
  const files = JSON.parse(document.getElementById("files").textContent);
  self.python = await (await import(`${files.code}python.js`)).startPython(files);
  return Boolean(python._api.config._loadSnapshot);
}"""
KEPT = "caches.open('cinq-snapshot').then(async (cache) => (self.kept = [cache, ...(await cache.keys())]).length > 1)"
CUT = """async () => {
  const [cache, address] = kept;
  const whole = await cache.match(address);
  await cache.put(address, new Response((await whole.blob()).slice(0, -1), { headers: whole.headers }));
}"""


@pytest.fixture
def page(school, browser):
    """The app's page without its own script, so that a test can start Python there."""
    needs_the_web_app()
    page = browser.new_context(bypass_csp=True).new_page()
    page.route("**/page.js", lambda route: route.abort())
    page.goto(f"{school.server.address}/app/")
    return page


def value(page, expression):
    return json.loads(page.evaluate("(code) => python.runPython(code)", f"import json; json.dumps({expression})"))


def test_nothing_that_the_app_may_import_is_missing(page):
    page.evaluate(START)
    page.evaluate("(code) => python.runPython(code)", Path(__file__).with_name("runtime_imports.py").read_text())
    later = "def later():\n    import pdb, csv\n    from numpy import fft\n    return np.random, np.ma, np.exp"
    assert sorted(value(page, f"list(missing_from({later!r}))")) == ["numpy.fft", "numpy.random", "pdb"]

    # A browser's requests go through `fetch`, and never through Python's HTTP client.
    assert value(page, "missing_from_the_app()") == {
        "/app/mobile_app/device/http.py": ["certifi"],
        "/app/mobile_app/device/transport.py": ["mobile_app.device.http.HttpTransport"],
    }
    assert value(page, f"wanted_by_libraries({LEFT_OUT})") == [
        "concurrent.futures",  # for a pool of processes
        "heapq",  # to test itself
        "numpy",  # for its attributes, which are checked above
        "numpy.lib._utils_impl",  # to print help
        "numpy.ma.core",  # for its testing tools
    ]


def test_a_later_start_uses_the_snapshot_and_does_without_a_damaged_one(page):
    def start():
        is_restored = page.evaluate(START)
        assert value(page, "__import__('numpy').linalg.solve([[2, 0], [0, 4]], [2, 2]).tolist()") == [1, 0.5]
        assert value(page, "__import__('statistics').median([1, 5, 3])") == 3  # it is not among those preloaded
        return is_restored, value(page, "__import__('random').random()")

    starts = [start()]
    page.evaluate("python.runPython('import builtins; builtins.student = 1')")
    until(lambda: page.evaluate(KEPT))
    for _ in range(2):
        page.reload()
        starts.append(start())
    assert not value(page, "hasattr(__import__('builtins'), 'student')")
    page.evaluate(KEPT)
    page.evaluate(CUT)
    page.reload()
    starts.append(start())

    assert [is_restored for is_restored, _ in starts] == [False, True, True, False]
    assert len({drawn for _, drawn in starts}) == 4


@pytest.mark.parametrize("name", ["pyodide.asm.wasm", "numpy.linalg._umath_linalg.wasm"])
def test_webassembly_that_the_browser_refuses_is_an_error_and_not_an_endless_wait(page, name):
    page.route(f"**/{name}", lambda route: route.fulfill(body=b"\0asm\1\0\0\0\1", content_type="application/wasm"))
    waiting = "new Promise((resolve) => setTimeout(resolve, 30000, 'waiting'))"
    assert page.evaluate(f"Promise.race([({START})().catch(() => 'failed'), {waiting}])") == "failed"
