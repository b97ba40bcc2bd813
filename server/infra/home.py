"""The one folder that holds a server's state."""

import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    folder = Path(os.environ.get("CINQ_HOME") or user_data_path("cinq", appauthor=False)).expanduser().absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_file(name: str) -> Path:
    """Made readable by its owner alone, since the folder may be one that others can list."""
    path = home() / name
    if not path.exists():
        path.touch(mode=0o600)
    return path


def made_once(name: str, make: Callable[[], str]) -> Path:
    """A private file, written on first use. Processes that start together all end up with the same one."""
    path = home() / name
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=home()) as draft, suppress(FileExistsError):
            draft.write(make())
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path


def secret_key(kept: Callable[[str, Callable[[], str]], Path] = made_once) -> str:
    return kept("secret-key", lambda: secrets.token_urlsafe(50)).read_text()
