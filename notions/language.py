"""The language that students are spoken to in. Catalogues are gettext's, under locale/."""

import gettext
from pathlib import Path

LANGUAGES = {"en": "English", "fr": "Français"}
LOCALE = Path(__file__).parent / "locale"

_catalogue = gettext.NullTranslations()


def use_language(code: str) -> None:
    global _catalogue
    _catalogue = gettext.translation("cinq", LOCALE, [code], fallback=True)


def _(message: str) -> str:
    return _catalogue.gettext(message)


def ngettext(one: str, several: str, count: int) -> str:
    return _catalogue.ngettext(one, several, count)


def N_(message: str) -> str:
    """Marks a message in a table for translation. It goes through `_` when it is shown."""
    return message
