"""Runs inside Pyodide, and writes the runtime's files, not yet compressed."""

import json
import marshal
import shutil
from collections.abc import Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZipFile, ZipInfo

WORK = Path("/work")
OUT = WORK / "plain"


def members() -> Iterator[tuple[str, bytes]]:
    for path in [WORK / "pyodide" / "python_stdlib.zip", *sorted(WORK.glob("wheels/*.whl"))]:
        with ZipFile(path) as archive:
            yield from ((name, archive.read(name)) for name in archive.namelist() if "/tests/" not in name)
    yield "sitecustomize.py", Path("/recipe/sitecustomize.py").read_bytes()


def bytecode(name: str, source: bytes) -> bytes:
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, name, "exec", dont_inherit=True))


def main() -> None:
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm":
        shutil.copyfile(WORK / "pyodide" / name, OUT / name)
    lock = json.loads((WORK / "pyodide" / "pyodide-lock.json").read_text())
    (OUT / "packages.json").write_text(json.dumps(lock | {"packages": {}}))  # so that it can fetch none
    with ZipFile(OUT / "library.zip", "w") as library:
        for name, content in members():
            if name.endswith(".py"):
                library.writestr(ZipInfo(f"{name}c"), bytecode(name, content))
            elif name.endswith(("/METADATA", ".json")):
                library.writestr(ZipInfo(name), content)
            elif name.endswith(".so") and any(part in name for part in ("_multiarray_umath", "_umath_linalg")):
                (OUT / f"{name.partition('.')[0].replace('/', '.')}.wasm").write_bytes(content)


if __name__ == "__main__":
    main()
