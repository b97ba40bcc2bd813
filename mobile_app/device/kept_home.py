"""The home screen as it last was, so that the first frame can be drawn before the engine has loaded."""

import sqlite3
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

from mobile_app.device.store import Store
from mobile_app.screens import blocks, commands, places
from mobile_app.screens.blocks import Screen

_KINDS = vars(blocks) | vars(commands) | vars(places)


def keep_home(store: Store, course: str, screen: Screen) -> None:
    with suppress(sqlite3.OperationalError):  # it only saves time, so a full disk is no fault
        store.set(f"home {course}", _plain(screen))


def forget_home(store: Store, course: str) -> None:
    """Once a quiz begins, the kept screen would offer the wrong thing."""
    with suppress(sqlite3.OperationalError):
        store.set(f"home {course}", None)


def kept_home(store: Store, course: str) -> Screen | None:
    """None too if it was kept by a version whose screens are made differently."""
    with suppress(KeyError, TypeError):
        screen: Screen | None = _rebuilt(store.get(f"home {course}"))
        return screen
    return None


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {"is": type(value).__name__, "fields": {name: _plain(each) for name, each in vars(value).items()}}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


def _rebuilt(plain: Any) -> Any:
    if isinstance(plain, dict):
        return _KINDS[plain["is"]](**{name: _rebuilt(each) for name, each in plain["fields"].items()})
    return tuple(map(_rebuilt, plain)) if isinstance(plain, list) else plain
