"""The Android app that the join page offers."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path

from django.core.files.storage import default_storage

from notions.errors import Refused

LARGEST_APK = 200_000_000
_BINARY_XML = b"\x03\x00\x08\x00"  # how Android's compiled manifest begins


def apk_path() -> Path:
    """Where the APK is kept, alone in a public folder. The dot keeps its name apart from any course's."""
    return Path(default_storage.path("join.public/cinq.apk"))


def offer_apk(source: Path, called: str = "") -> None:
    """Replaces the APK in one step, so that a download under way still ends whole."""
    called = called or str(source)
    if source.stat().st_size > LARGEST_APK:
        raise Refused(f"{called} is larger than {LARGEST_APK // 1_000_000} MB, the most that an APK may be.")
    if not _is_apk(source):
        raise Refused(f"{called} is not an APK, or is cut short. See docs/packaging.md for how to build one.")
    apk_path().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=apk_path().parent.parent) as drafts:
        Path(shutil.copy(source, drafts)).replace(apk_path())


def _is_apk(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("AndroidManifest.xml") as manifest:
            return manifest.read(4) == _BINARY_XML and "classes.dex" in archive.namelist()
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False
