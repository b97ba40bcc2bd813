"""The packed files at work, in an interpreter that sees only them and the spec's requirements."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo

from irt.fitting.tracer.stack import fit_stack
from notions.course.release import pack
from server.courses.drafts import find_course
from server.courses.parts import Parts
from server.releases.models import live_release
from server.releases.publishing import publish
from tests.irt.cohort import cohort
from tests.packaging import android
from tests.packaging.android import files_in

BARE_PYTHON = [sys.executable, "-S", "-I", "-OO"]  # phones run with -OO: no docstrings, no asserts
SCRIPT = Path(__file__).with_name("on_phone.py")


@pytest.fixture
def installed(app, tmp_path):
    """As on a phone: bytecode without its source, through python-for-android's archive, with a French catalogue."""
    staged = shutil.copytree(app, tmp_path / "staged")
    catalogue, french = staged / "notions/locale/fr/LC_MESSAGES/cinq.mo", Catalog("fr")
    catalogue.parent.mkdir(parents=True, exist_ok=True)
    french.add("Five", "Cinq")
    with catalogue.open("wb") as file:
        write_mo(file, french)
    assert compileall.compile_dir(staged, quiet=1, legacy=True, optimize=2)
    for source in staged.rglob("*.py"):
        source.unlink()
    android.packer()["make_tar"](str(tmp_path / "private.tar"), [str(staged)])
    (tmp_path / "installed").mkdir()
    subprocess.run(["tar", "-xf", "../private.tar"], cwd=tmp_path / "installed", check=True)
    return tmp_path / "installed"


@pytest.fixture
def libraries(build, tmp_path):
    """Links to the requirements that a desktop has too, and to the one that Kivy itself cannot start without."""
    recipes, for_pip = build.resolved()
    assert "filetype" in for_pip
    names = build.requirements.keys() - recipes | {"kivy", "numpy", "filetype"}
    (tmp_path / "libraries").mkdir()
    for each in map(distribution, names):
        for top in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            (tmp_path / "libraries" / top).symlink_to(each.locate_file(top))
    return tmp_path / "libraries"


def push_models():
    """Both networks, fitted to simulated answers."""
    course, save = find_course("sums"), Parts("sums").save
    outline = live_release(course).open().outline
    models = fit_stack(outline.bank, cohort(60), outline.parameters(), None, 0, lambda _: None)
    networks = {name: save(onnx).digest for name, onnx in models.networks.items()}
    course.fits.create(parameters=save(pack(models.parameters)).digest, networks=networks, report={})
    publish(course, models=True)


@pytest.mark.usefixtures("kivy_window")
def test_the_packed_app_draws_downloads_quizzes_with_its_networks_and_syncs(installed, libraries, school, tmp_path):
    school.do(push_models)
    modules = {name.removesuffix(".pyc").replace("/", ".") for name in files_in(installed) if name.endswith(".pyc")}
    orders = {
        "libraries": str(libraries),
        "sign_in": [school.server.address, "ada", school.passwords["ada"]],
        "message": "Five",
        "modules": sorted({module.removesuffix(".__init__") for module in modules}),
    }
    home = {name: str(tmp_path) for name in ("HOME", "XDG_CONFIG_HOME", "KIVY_HOME")}
    done = subprocess.run(
        [*BARE_PYTHON, SCRIPT],
        input=json.dumps(orders),
        cwd=installed,
        env=os.environ | home,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)

    assert seen["colours"] > 20, "the first frame is blank"
    assert seen["french"] == "Cinq"
    assert [each["chosen"] for each in seen["asked"]] == pytest.approx([e["history"] for e in seen["asked"]], abs=1e-4)
    for below, above in (("3pl", "pbbow"), ("pbbow", "history")):
        assert any(abs(each[above] - each[below]) > 1e-3 for each in seen["asked"]), above
    stored = school.query("SELECT correct FROM traces_record WHERE kind = 'answer' ORDER BY number")
    assert stored == [(True,), (False,), (True,), (True,), (False,)]

    allowed = installed, libraries, Path(sysconfig.get_path("stdlib")), SCRIPT
    assert [file for file in seen["files"] if not any(map((installed / file).is_relative_to, allowed))] == []
    from_libraries = [file for file in seen["files"] if Path(file).is_relative_to(libraries)]
    left_out = filter(android.packer()["is_blacklist"], from_libraries)
    assert [file for file in left_out if "/kivy/input/providers/" not in file] == []  # Kivy loads those only on Linux
