"""What of a home every machine of a district needs: the keys, and the studio's uploads.

With a bucket, the bucket's keys are the true ones, and each home holds a copy.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, cast

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import storages

from server.infra.home import home, made_once
from server.infra.locks import lock
from server.infra.private_files import flush
from server.infra.storage.choice import SHARED
from server.infra.storage.folder import Folder

if TYPE_CHECKING:
    from server.infra.storage.bucket import Bucket


def in_a_bucket() -> bool:
    return SHARED in settings.STORAGES


def shared_storage() -> "Bucket | Folder":
    return cast("Bucket", storages[SHARED]) if in_a_bucket() else Folder(home(), allow_overwrite=True)


def shared_once(name: str, make: Callable[[], str]) -> Path:
    """As `made_once`, for the whole district. An empty bucket takes the file that this home already has."""
    if in_a_bucket() and not fetch(name):
        with lock(name):  # not every store can refuse to overwrite
            if not fetch(name):
                made_once(name, make)
                share(name)
    return made_once(name, make)


def share(name: str) -> None:
    """Makes this home's file the district's."""
    if in_a_bucket():
        shared_storage().save(name, ContentFile((home() / name).read_bytes()))


def fetch(name: str) -> bool:
    """Brings this home's copy up to date. False if no bucket has the file."""
    if not in_a_bucket():
        return False
    try:
        with shared_storage().open(name) as file:
            data = file.read()
    except FileNotFoundError:
        return False
    path = home() / name
    if not path.exists():
        _write(path, data)
    elif (own := path.read_bytes()) != data:
        _write(path.with_name(f"{name}.replaced"), own)  # a mistyped prefix must not cost a school its certificate
        _write(path, data)
    return True


def _write(path: Path, data: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
        flush(draft)
    Path(draft.name).replace(path)
