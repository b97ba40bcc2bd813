"""Cinq's own files that a browser needs, read from the installed source."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

ROOT = Path(__file__).parents[3]
_STATIC = ["mobile_app/web/static/*.*", "mobile_app/pages/static/*.*", "server/web/shared/static/cinq.css"]
_PYTHON = [
    "irt/*.py",
    "notions/**/*.py",
    "notions/locale/**/*.mo",
    "mobile_app/__init__.py",
    *(f"mobile_app/{part}/**/*.{kind}" for part in ("screens", "pages", "device", "web") for kind in ("py", "html")),
]
_SERVER_ONLY = ("notions/formats/", "notions/authoring/")


def code_files() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in _matching(_STATIC)} | {"app.zip": _app_zip()}


def _app_zip() -> bytes:
    """Without dates, so that every server makes the same bytes, and not deflated, since Brotli does better."""
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for path in _matching(_PYTHON):
            name = path.relative_to(ROOT).as_posix()
            if not name.startswith(_SERVER_ONLY):
                archive.writestr(ZipInfo(name), path.read_bytes())
    return packed.getvalue()


def _matching(patterns: list[str]) -> list[Path]:
    return sorted(path for pattern in patterns for path in ROOT.glob(pattern))
