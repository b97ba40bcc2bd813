"""How the web app's files are served."""

import gzip
import io
from zipfile import ZipFile

import brotli
import pytest
from django.test import Client

from server.web.app import files, sources
from server.web.app.files import app_files

WASM = b"\0asm" + bytes(1000)


def forget():
    files._runtime.cache_clear()
    files._code.cache_clear()


@pytest.fixture(autouse=True)
def runtime(tmp_path, monkeypatch, db):
    (tmp_path / "python.wasm.br").write_bytes(brotli.compress(WASM))
    (tmp_path / "recipe.txt").touch()
    monkeypatch.setattr(files, "RUNTIME", tmp_path)
    forget()
    yield tmp_path
    forget()


@pytest.mark.parametrize(
    ("accepted", "encoding", "decode"),
    [
        ("gzip, deflate, br, zstd", "br", brotli.decompress),
        ("gzip, deflate", "gzip", gzip.decompress),
        ("br;q=0, gzip;q=0.5", "gzip", gzip.decompress),
        ("", None, bytes),
    ],
)
def test_a_file_comes_in_the_best_encoding_that_is_accepted_and_is_kept_for_ever(accepted, encoding, decode):
    reply = Client().get(f"{app_files().runtime}python.wasm", headers={"Accept-Encoding": accepted})
    assert (decode(reply.content), reply.get("Content-Encoding")) == (WASM, encoding)
    assert reply["Content-Type"] == "application/wasm"
    assert reply["Cache-Control"] == "public, max-age=31536000, immutable"
    assert (reply["Vary"], dict(reply.cookies)) == ("Accept-Encoding", {})


def test_every_listed_file_has_its_listed_size_and_only_the_worker_may_run_webassembly():
    replies = {url: Client().get(url, headers={"Accept-Encoding": "br"}) for url in app_files().urls}
    assert {url: len(reply.content) for url, reply in replies.items()} == app_files().urls
    loosened = [url for url, reply in replies.items() if "unsafe" in reply["Content-Security-Policy"]]
    assert loosened == [f"{app_files().code}worker.js"]


def test_nothing_else_is_served():
    now = app_files()
    for url in f"{now.runtime}recipe.txt", f"{now.code}python.wasm", f"{now.runtime}..%2F..%2Fhost.py":
        assert Client().get(url).status_code == 404, url


def test_a_changed_runtime_has_a_new_address_and_version(runtime):
    before = app_files()
    (runtime / "python.wasm.br").write_bytes(brotli.compress(WASM + b"!"))
    forget()
    after = app_files()
    assert (after.runtime != before.runtime, after.version != before.version, after.code) == (True, True, before.code)
    assert Client().get(f"{before.runtime}python.wasm").status_code == 404


def test_changed_code_leaves_the_runtime_where_phones_have_it(monkeypatch):
    before = app_files()
    monkeypatch.setattr(sources, "_PYTHON", ["irt/*.py"])
    forget()
    after = app_files()
    assert (after.code != before.code, after.version != before.version, after.runtime) == (True, True, before.runtime)


def test_a_half_built_runtime_counts_as_none(runtime):
    assert app_files().is_installed
    (runtime / "recipe.txt").unlink()
    forget()
    assert not app_files().is_installed


def test_a_browser_gets_the_students_side_and_no_other():
    names = ZipFile(io.BytesIO(Client().get(f"{app_files().code}app.zip").content)).namelist()
    assert {"mobile_app/web/host.py", "notions/locale/fr/LC_MESSAGES/cinq.mo", "irt/onnx_runner.py"} < set(names)
    others = "server/", "irt/fitting/", "irt/deep/", "notions/formats/", "notions/authoring/", "mobile_app/kivy_app/"
    assert [name for name in names if name.startswith(others)] == []
