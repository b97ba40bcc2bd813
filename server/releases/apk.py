"""The Android app that the join page offers."""

import os
import shutil
import tempfile
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage

from notions.errors import Refused
from server.infra.home import home
from server.infra.storage.shared_home import in_a_bucket

if TYPE_CHECKING:
    from server.infra.storage.bucket import Bucket

LARGEST_APK = 200_000_000
_NAME = "join.public/cinq.apk"  # the dot keeps the folder's name apart from any course's
_BINARY_XML = b"\x03\x00\x08\x00"  # how Android's compiled manifest begins
_BETWEEN_LOOKS = 2  # seconds
_next_look = 0.0


def apk_path() -> Path:
    """The APK on this machine, alone in a public folder. A bucket's is copied, since phones may not reach the store."""
    global _next_look
    if not in_a_bucket():
        return Path(default_storage.path(_NAME))
    if time.monotonic() >= _next_look:
        _next_look = time.monotonic() + _BETWEEN_LOOKS
        with suppress(OSError):  # there is none, or the store is down and the last copy will do
            _copy_from_bucket()
    return home() / _NAME


def follow_bucket() -> None:
    """For a thread of `cinq serve`, which sends the copy without asking Django."""
    while True:
        time.sleep(_BETWEEN_LOOKS)
        if apps.ready:
            apk_path()


def _copy_from_bucket() -> None:
    bucket, copy, copied = cast("Bucket", default_storage), home() / _NAME, home() / "apk-version"
    version = bucket.version(_NAME)
    if copy.exists() and copied.exists() and copied.read_text() == version:
        return
    copy.parent.mkdir(exist_ok=True)
    with bucket.on_disk(_NAME) as draft:
        os.utime(draft, (time.time(), bucket.get_modified_time(_NAME).timestamp()))
        draft.replace(copy)
    copied.write_text(version)


def offer_apk(source: Path, called: str = "") -> None:
    """Replaces the APK in one step, so that a download under way still ends whole."""
    called = called or str(source)
    if source.stat().st_size > LARGEST_APK:
        raise Refused(f"{called} is larger than {LARGEST_APK // 1_000_000} MB, the most that an APK may be.")
    if not _is_apk(source):
        raise Refused(f"{called} is not an APK, or is cut short. See docs/packaging.md for how to build one.")
    if in_a_bucket():
        with source.open("rb") as file:
            default_storage.save(_NAME, File(file))
        _copy_from_bucket()
        return
    apk_path().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=apk_path().parent.parent) as drafts:
        Path(shutil.copy(source, drafts)).replace(apk_path())


def _is_apk(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("AndroidManifest.xml") as manifest:
            return manifest.read(4) == _BINARY_XML and "classes.dex" in archive.namelist()
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError):
        return False
