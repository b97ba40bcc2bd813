"""Runs inside Pyodide, and writes the runtime's files, not yet compressed."""

import json
import marshal
import re
import shutil
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

WORK, RECIPE = Path("/work"), Path("/recipe")
OUT = WORK / "plain"
_EXTENSIONS = {"numpy._core._multiarray_umath", "numpy.linalg._umath_linalg"}  # as in python.js
_LICENCE = re.compile(r"\.dist-info/.*(LICENSE|COPYING)")
_LEFT_OUT = tuple(f"{name}." for name in re.sub("#.*", "", (RECIPE / "left_out.txt").read_text()).split())


def members() -> Iterator[tuple[str, bytes]]:
    for path in [WORK / "pyodide" / "python_stdlib.zip", *sorted(WORK.glob("wheels/*.whl"))]:
        with ZipFile(path) as archive:
            names = (name for name in archive.namelist() if "/tests/" not in name and not name.endswith("/"))
            yield from ((name, archive.read(name)) for name in names if not dotted(name).startswith(_LEFT_OUT))
    yield "sitecustomize.py", (RECIPE / "sitecustomize.py").read_bytes()


def dotted(name: str) -> str:
    return name.replace("/", ".")


def bytecode(name: str, source: bytes) -> bytes:
    """Without docstrings and asserts, as in the APK. Pyodide reads its own docstrings as it starts."""
    level = 0 if name.startswith("_pyodide/") else 2
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True, optimize=level))


def main() -> None:
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm":
        shutil.copyfile(WORK / "pyodide" / name, OUT / name)
    lock = json.loads((WORK / "pyodide" / "pyodide-lock.json").read_text())
    (OUT / "packages.json").write_text(json.dumps(lock | {"packages": {}}))  # so that it can fetch none
    licences = [(RECIPE / "notices.txt").read_text()]
    with ZipFile(OUT / "library.zip", "w") as library:
        for name, content in members():
            if name.endswith(".py"):
                library.writestr(ZipInfo(f"{name}c"), bytecode(name, content))
            elif name.endswith(".so") and (module := dotted(name.partition(".")[0])) in _EXTENSIONS:
                (OUT / f"{module}.wasm").write_bytes(content)
            elif _LICENCE.search(name):
                licences.append(f"==== {name} ====\n\n{content.decode()}")
            elif name.endswith("/METADATA"):  # attrs reads its version there; the rest is a README
                library.writestr(ZipInfo(name), content.partition(b"\n\n")[0])
    (OUT / "licences.txt").write_text("\n\n".join(licences))


if __name__ == "__main__":
    main()
