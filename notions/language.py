"""The language that students are spoken to in. Catalogues are gettext's, under locale/."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "fr": "Français"}
LOCALE = Path(__file__).parent / "locale"

_of_process = "en"
_of_request: ContextVar[str | None] = ContextVar("language", default=None)


def use_language(code: str) -> None:
    """For every thread: the app has one reader."""
    global _of_process
    _of_process = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """For this thread alone: the server has many readers at once."""
    token = _of_request.set(code)
    try:
        yield
    finally:
        _of_request.reset(token)


def spoken() -> str:
    return _of_request.get() or _of_process


def _(message: str) -> str:
    return _catalogue(spoken()).gettext(message)


def ngettext(one: str, several: str, count: int) -> str:
    return _catalogue(spoken()).ngettext(one, several, count)


def N_(message: str) -> str:
    """Marks a message in a table for translation. It goes through `_` when it is shown."""
    return message


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("cinq", LOCALE, [code], fallback=True)
