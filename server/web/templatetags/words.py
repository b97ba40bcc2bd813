"""Students' words, from the app's catalogue. `make messages` finds those that are written in double quotes.

{% say "Grade {grade}" grade=chapter.grade %}
{% say "{count} chapter" "{count} chapters" count=found %}
{% say_shared "SIGN_IN" %}, for one of mobile_app/screens/words.py
"""

import html
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from mobile_app.screens import words
from notions import language

register = template.Library()


@register.simple_tag
def say(message: str, several: str = "", /, **values: Any) -> SafeString:
    said = language.ngettext(message, several, values["count"]) if several else language._(message)
    said = html.escape(said, quote=False)
    return format_html(said, **values) if values else SafeString(said)


@register.simple_tag
def say_shared(name: str) -> str:
    return language._(getattr(words, name))


@register.filter
def translated(message: str) -> str:
    """For what was marked with `N_`, such as a field's label."""
    return message and language._(message)


@register.simple_tag
def spoken() -> str:
    return language.spoken()


@register.simple_tag
def languages() -> dict[str, str]:
    return language.LANGUAGES
