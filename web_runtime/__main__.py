"""`python -m web_runtime` builds the runtime, unless it was already built from these very files."""

import hashlib
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from web_runtime.fetching import HERE, NotBuilt, fetch_node, fetch_pyodide, fetch_wheels, run

RUNTIME = HERE.parent / "mobile_app" / "web" / "runtime"
_STAMP = "recipe.txt"  # written last, so it also says that the folder is whole


def _recipe() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(HERE.glob("*.*")))).hexdigest()


def _build(folder: Path) -> None:
    with TemporaryDirectory() as name:
        work = Path(name)
        node = fetch_node(work)
        fetch_pyodide(node, work)
        fetch_wheels(work)
        run("compile the libraries", node, HERE / "compile.mjs", cwd=work)
        shutil.copytree(work / "out", folder)
    (folder / _STAMP).write_text(_recipe())


def main(folder: Path) -> int:
    if (folder / _STAMP).exists() and (folder / _STAMP).read_text() == _recipe():
        return 0
    # An older runtime may lack what today's code imports, so it goes even if no other can be had.
    shutil.rmtree(folder, ignore_errors=True)
    print("Building the web app's runtime, which takes about a minute.", file=sys.stderr)
    try:
        _build(folder)
    except (NotBuilt, OSError) as error:
        print(f"{error}\nCinq works without the web app. To add it, mend this and install again.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(RUNTIME.resolve()))
