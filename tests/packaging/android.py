"""The steps of an Android build that need no SDK, run by Buildozer's and python-for-android's own code."""

import ast
import os
import runpy
import sys
from contextlib import chdir
from importlib.metadata import distribution, packages_distributions
from pathlib import Path
from unittest import mock

import pythonforandroid
from buildozer import Buildozer
from packaging.requirements import Requirement
from pythonforandroid.bootstrap import Bootstrap
from pythonforandroid.build import Context
from pythonforandroid.graph import get_recipe_order_and_bootstrap
from pythonforandroid.recipe import Recipe

PROJECT = Path(__file__).parents[2]
BOOTSTRAPS = Path(pythonforandroid.__file__).parent / "bootstraps"
SDL = BOOTSTRAPS / "_sdl_common" / "build"

_ONLY_ON_ANDROID = {"jnius": "pyjnius", "android": "android"}
_BUILT_WITH = {"ssl": "openssl", "sqlite3": "sqlite3"}


class Build:
    """Reads the project's spec, takes the app from `source`, and writes only under `folder`."""

    def __init__(self, folder, source=PROJECT):
        self.buildozer = Buildozer(str(PROJECT / "buildozer.spec"))
        self.spec = self.buildozer.config
        self.spec.set("buildozer", "build_dir", str(folder))
        self.spec.set("app", "source.dir", str(source / self.spec.get("app", "source.dir")))
        self.buildozer.targetname = "android"
        self.context = Context()
        self.context.setup_dirs(str(folder / "p4a"))

    @property
    def requirements(self):
        """Each name, and its version or ""."""
        return dict(each.partition("==")[::2] for each in self.spec.getlist("app", "requirements"))

    def recipe(self, name):
        return Recipe.get_recipe(name, self.context)

    def resolved(self):
        """The recipes that would be built, and the names that would go to pip."""
        bootstrap = Bootstrap.get_bootstrap(self.spec.get("app", "p4a.bootstrap"), self.context)
        recipes, for_pip, _ = get_recipe_order_and_bootstrap(self.context, list(self.requirements), bootstrap)
        return set(recipes), set(for_pip)

    def copy_app(self):
        self.buildozer._copy_application_sources()
        return Path(self.buildozer.app_dir)

    def packing_arguments(self):
        """What Buildozer tells python-for-android's last step, as that step reads it."""
        from buildozer.targets.android import TargetAndroid

        target = TargetAndroid(self.buildozer)
        target.build_mode = "release"
        Path(target.get_dist_dir("cinq")).mkdir(parents=True, exist_ok=True)
        with (
            chdir(PROJECT),
            mock.patch.object(target, "_update_libraries_references"),
            mock.patch.object(target, "_p4a", side_effect=InterruptedError) as p4a,
        ):
            try:
                target.build_package()
            except InterruptedError:
                return packer()["create_argument_parser"]().parse_known_args(p4a.call_args.args[0])[0]


def packer():
    """The names in python-for-android's packing script, with the files that it leaves out of a Kivy app."""
    with mock.patch.dict(os.environ, P4A_BUILD_IS_RUNNING_UNITTESTS="1"):
        script = runpy.run_path(str(BOOTSTRAPS / "common" / "build" / "build.py"))
    names = script["make_tar"].__globals__
    lines = (SDL / "blacklist.txt").read_text().splitlines()
    names["BLACKLIST_PATTERNS"] += [line for line in lines if line and not line.startswith("#")]
    names["get_bootstrap_name"] = lambda: "sdl2"
    return names


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def imported_modules(app):
    """Wherever the import stands: at the top of a file, in a function or under a condition."""
    nodes = [node for path in app.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    return {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names} | {
        node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level
    }


def imported_requirements(app):
    tops = {module.partition(".")[0] for module in imported_modules(app)} - {path.stem for path in app.iterdir()}
    names = {top: spelled(owners[0]) for top, owners in packages_distributions().items()}
    names |= _ONLY_ON_ANDROID | _BUILT_WITH
    return {names.get(top, top) for top in tops - (sys.stdlib_module_names - _BUILT_WITH.keys())}


def with_dependencies(names, python):
    phone = {"extra": "", "sys_platform": "android", "python_full_version": python}
    phone["python_version"] = python.rpartition(".")[0]
    needs = [Requirement(line) for name in names for line in distribution(name).requires or []]
    needed = {spelled(need.name) for need in needs if not need.marker or need.marker.evaluate(phone)}
    return set(names) | (with_dependencies(needed, python) if needed else set())


def is_pure_python(name):
    return "-none-any" in distribution(name).read_text("WHEEL")


def spelled(name):
    return name.lower().replace("-", "_")
