"""Students' words, from the app's catalogue. `make messages` finds those that are written in double quotes.

{% say "Grade {grade}" grade=chapter.grade %}
{% say "{count} chapter" "{count} chapters" count=found %}
<h1 {% in_language course.language %}>
"""

import html
from typing import Any

from django import template
from django.conf.global_settings import LANGUAGES_BIDI
from django.utils.html import format_html
from django.utils.safestring import SafeString

from notions import language

register = template.Library()

_RIGHT_TO_LEFT = {*LANGUAGES_BIDI, "dv", "iw", "ks", "prs", "ps", "sd", "syr", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "syrc", "thaa"}


@register.simple_tag
def say(message: str, several: str = "", /, **values: Any) -> SafeString:
    words = language.ngettext(message, several, values["count"]) if several else language._(message)
    words = html.escape(words, quote=False)
    return format_html(words, **values) if values else SafeString(words)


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


@register.simple_tag
def in_language(tag: str) -> SafeString:
    """The attributes of an element that holds a course's own words."""
    code, *rest = tag.lower().replace("_", "-").split("-")
    scripts = {part for part in rest if len(part) == 4 and part.isalpha()}
    is_rtl = bool(scripts & _RIGHT_TO_LEFT_SCRIPTS) if scripts else code in _RIGHT_TO_LEFT
    return format_html('lang="{}" dir="{}"', tag.replace("_", "-"), "rtl" if is_rtl else "ltr")
