"""What buildozer.spec asks for, as the build tools read it."""

import re
import tomllib
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path
from xml.etree import ElementTree

import buildozer
import jinja2
import pythonforandroid
from packaging.requirements import Requirement
from PIL import Image

from mobile_app.kivy_app.theme import LIGHT
from tests.packaging import android
from tests.packaging.android import PROJECT, SDL, Build, files_in

PYPROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]


def test_every_key_is_one_that_buildozer_knows(build):
    template = Path(buildozer.__file__).with_name("default.spec").read_text()
    known = set(re.findall(r"^#? ?([\w.-]+) =", template, re.MULTILINE))
    assert {*build.spec.options("app"), *build.spec.options("buildozer")} <= known


def test_the_version_is_the_projects(build):
    with chdir(PROJECT):
        assert build.buildozer.get_version() == PYPROJECT["version"]


def test_the_build_uses_the_tools_that_are_tested(build):
    assert f"buildozer=={version('buildozer')}\n" in (PROJECT / "Makefile").read_text()
    assert build.spec.get("app", "p4a.commit") == f"v{pythonforandroid.__version__}"


def test_the_requirements_are_what_the_app_imports_and_what_that_depends_on(build, app):
    imported = android.imported_requirements(app)
    recipes, _ = build.resolved()
    pure = android.with_dependencies(imported - recipes, build.recipe("python3").version)
    assert build.requirements.keys() == {"python3"} | imported | pure


def test_a_requirement_without_a_recipe_is_pure_python_at_the_tested_version(build):
    recipes, _ = build.resolved()
    assert recipes >= {"python3", "sqlite3", "openssl", "kivy", "numpy", "pyjnius", "android"}
    for name in build.requirements.keys() - recipes:
        assert android.is_pure_python(name), name
        # The list of certificate authorities is the newest at the time of the build.
        assert build.requirements[name] == ("" if name == "certifi" else version(name)), name


def test_whatever_else_pip_would_bring_is_pure_python_or_held_at_a_pure_release(build):
    lines = (PROJECT / "apk" / "constraints.txt").read_text().splitlines()
    held = {android.spelled(Requirement(line).name) for line in lines if line and not line.startswith("#")}
    for_pip = build.resolved()[1] - {"six"}  # pyjnius's one-file dependency, which a desktop has no use for
    for name in android.with_dependencies(for_pip, build.recipe("python3").version) - held:
        assert android.is_pure_python(name), name


def test_the_recipes_build_versions_that_the_project_accepts_for_the_oldest_android(build):
    accepted = {each.name: each.specifier for each in map(Requirement, PYPROJECT["dependencies"])}
    for name in ("kivy", "numpy"):
        assert build.recipe(name).version in accepted[name]
    floors = [getattr(build.recipe(name), "min_ndk_api_support", 0) for name in build.resolved()[0]]
    assert build.spec.getint("app", "android.minapi") == max(*floors, build.recipe("python3").MIN_NDK_API)


def test_the_whole_of_the_phones_side_is_packed_and_nothing_else(app):
    ours = {f"{top}/{name}" for top in ("irt", "notions", "mobile_app") for name in files_in(PROJECT / top)}
    not_for_phones = re.compile(
        r"^(mobile_app/(pages|web|kivy_app/driving)|irt/(deep|fitting)|notions/(authoring|formats))/|__pycache__|/\.|\.pot?$"
    )
    assert files_in(app) == {"main.py"} | {name for name in ours if not not_for_phones.search(name)}
    assert not any(map(android.packer()["is_blacklist"], (f"/app/{name}" for name in files_in(app))))


def test_catalogues_are_packed_and_stray_files_in_a_checkout_are_not(tmp_path):
    packed = {"main.py", "notions/locale/fr/LC_MESSAGES/cinq.mo", "mobile_app/fonts/Some.ttf"}
    stray = {"notions/locale/fr/LC_MESSAGES/cinq.po", "cinq.keystore", "home/secret", "scratch.py", "docs/a.png"}
    for name in packed | stray:
        (tmp_path / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "checkout" / name).touch()
    assert files_in(Build(tmp_path / "build", tmp_path / "checkout").copy_app()) == packed


def test_the_manifest_takes_join_links_and_allows_neither_backup_nor_cleartext(build):
    arguments = build.packing_arguments()
    arguments.permissions = android.packer()["parse_permissions"](arguments.permissions)
    arguments.intent_filters = Path(arguments.intent_filters).read_text()
    arguments.add_activity = []
    template = jinja2.Template((SDL / "templates" / "AndroidManifest.tmpl.xml").read_text())
    manifest = ElementTree.fromstring(template.render(args=arguments).replace(" android:", " "))
    assert [each.get("name") for each in manifest.iter("uses-permission")] == ["android.permission.INTERNET"]
    application = manifest.find("application")
    assert (application.get("allowBackup"), application.get("usesCleartextTraffic")) == ("false", "false")
    assert application.find("activity").get("launchMode") == "singleTask"
    links = application.find("activity/intent-filter/data[@scheme='cinq'][@host='join']/..")
    kinds = {each.get("name", "").rpartition(".")[2] for each in links}
    assert kinds >= {"VIEW", "DEFAULT", "BROWSABLE"}


def test_the_pictures_are_small_squares_and_the_presplash_has_no_edge(build):
    arguments = build.packing_arguments()
    for path in (arguments.icon, arguments.icon_fg, arguments.icon_bg, arguments.presplash):
        with Image.open(path) as picture:
            assert picture.width == picture.height >= 192
        assert Path(path).stat().st_size < 20_000
    primary = bytes(round(255 * part) for part in LIGHT.primary[:3])
    with Image.open(arguments.presplash) as presplash:
        assert bytes(presplash.getpixel((0, 0))[:3]) == bytes.fromhex(arguments.presplash_color[1:]) == primary
