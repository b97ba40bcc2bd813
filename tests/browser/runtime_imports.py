"""Runs in the browser's Python, and finds what could be imported there but is missing."""

import ast
import dis
import sys
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import CodeType
from zipimport import zipimporter


def _exists(module):
    try:
        return module in sys.modules or bool(find_spec(module))
    except ImportError:
        return False


def _has(module, name):
    try:
        return hasattr(__import__(module, fromlist=[name]), name)
    except ImportError:
        return False


def missing_from(source):
    """Of its imports at any depth, and of numpy's attributes, some of which numpy imports as they are used."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import():
                yield from (each.name for each in node.names if not _exists(each.name))
            case ast.ImportFrom(module) if not _exists(module):
                yield module
            case ast.ImportFrom(module, names):
                yield from (f"{module}.{each.name}" for each in names if not _has(module, each.name))
            case ast.Attribute(ast.Name("np" | "numpy"), name) if not _has("numpy", name):
                yield f"numpy.{name}"


def missing_from_the_app():
    paths = sorted(Path("/app").rglob("*.py"))
    return {str(path): names for path in paths if (names := sorted(set(missing_from(path.read_text()))))}


def _imports(code, words):
    if words & {part for name in code.co_names for part in name.split(".")}:
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        for number, step in enumerate(steps):
            if step.opname == "IMPORT_NAME":
                name = "." * steps[number - 2].argval + step.argval
                yield name
                yield from (f"{name}{'.' * bool(step.argval)}{each}" for each in steps[number - 1].argval or ())
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _imports(inner, words)


def wanted_by_libraries(left_out):
    """Each loaded module that has, in some function, an import of one that is left out."""
    words, wanted = {name.rpartition(".")[2] for name in left_out}, set()
    for name, module in list(sys.modules.items()):
        if isinstance(getattr(module, "__loader__", None), zipimporter) and name == module.__name__:
            for each in _imports(module.__loader__.get_code(name), words):
                if f"{resolve_name(each, module.__package__)}.".startswith(tuple(f"{out}." for out in left_out)):
                    wanted.add(name)
    return sorted(wanted)
