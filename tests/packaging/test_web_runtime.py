"""The build of the web app's runtime: what it pins, what it leaves when it fails, and what it has made."""

import re
import tomllib
from pathlib import Path
from zipfile import ZipFile

import brotli
import pytest

from server.web.app.files import RUNTIME, app_files
from web_runtime import __main__ as build
from web_runtime import fetching

ROOT = Path(__file__).parents[2]
PINNED = dict(re.findall(r"^([\w-]+)==(\S+) --hash=sha256:", (fetching.HERE / "wheels.txt").read_text(), re.M))


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """pip finds only what lies in the folder that this returns."""
    (index := tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(index))
    return index


def test_browsers_get_the_pure_libraries_at_the_versions_that_are_tested():
    locked = {each["name"]: each["version"] for each in tomllib.loads((ROOT / "uv.lock").read_text())["package"]}
    pure = PINNED.keys() - {"numpy"}  # only a later numpy than Python 3.11's has a wheel for browsers
    assert {name: PINNED[name] for name in pure} == {name: locked[name] for name in pure}


def test_a_build_that_fails_says_why_and_leaves_no_older_runtime(offline, tmp_path, capsys):
    (folder := tmp_path / "runtime").mkdir()
    (folder / "recipe.txt").write_text("an older recipe")
    assert build.main(folder) == 1
    assert re.search("Could not fetch Node with pip:.*nodejs.*works without the web app", capsys.readouterr().err, re.S)
    assert not folder.exists()


def test_a_runtime_that_is_up_to_date_needs_no_network(offline, tmp_path):
    (tmp_path / "recipe.txt").write_text(build._recipe())
    assert build.main(tmp_path) == 0


def test_a_wheel_with_another_hash_is_refused(offline, tmp_path):
    with ZipFile(offline / f"attrs-{PINNED['attrs']}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("attr.py", "")
    with pytest.raises(fetching.NotBuilt, match="DO NOT MATCH THE HASHES"):
        fetching.fetch_wheels(tmp_path)


def test_a_pyodide_with_another_hash_is_refused(tmp_path):
    (tmp_path / "pyodide.tgz").write_bytes(b"something else")
    with pytest.raises(fetching.NotBuilt, match="does not have the pinned hash"):
        fetching.unpack_pyodide(tmp_path / "pyodide.tgz", tmp_path / "pyodide")


def test_a_node_that_cannot_run_here_is_named_by_its_step(tmp_path):
    with pytest.raises(fetching.NotBuilt, match="Could not compile the libraries"):
        fetching.run("compile the libraries", tmp_path / "node", cwd=tmp_path)


def test_the_built_app_is_small_and_carries_every_licence():
    if not app_files().is_installed:
        pytest.skip("The web app's runtime is not built")
    assert sum(app_files().urls.values()) < 6.5e6  # which leaves room in 7 MB for the sample course
    licences = brotli.decompress((RUNTIME / "licences.txt.br").read_bytes()).decode()
    assert set(re.findall(r"^==== (\w+)-", licences, re.M)) == {name.replace("-", "_") for name in PINNED}
    assert "Mozilla Public License" in licences
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in licences
