"""Cleaning up posted text, and wording a form's errors."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext

from notions.course.numbers import decimal_mark
from notions.course.typed.keys import shortened
from notions.formats.variants.templates import HOLE

_BREAKS = re.compile("\r\n|[\r\x0b\x0c]")  # a word processor's line break is \x0b
_CONTROL = re.compile("[\0-\x08\x0e-\x1f]")


def tidy(text: str) -> str:
    return _CONTROL.sub("", _BREAKS.sub("\n", text)).strip()


class Prose(forms.CharField):
    def to_python(self, value: Any) -> str:
        return tidy(str(value or ""))


def sentence(fault: str) -> str:
    return fault[:1].upper() + fault[1:] + ("" if fault.endswith((".", "?")) else ".")


def form_faults(form: forms.Form) -> list[str]:
    return [
        gettext("%(label)s: %(fault)s") % {"label": form[name].label, "fault": fault}
        if name in form.fields
        else str(fault)
        for name, faults in form.errors.items()
        for fault in faults
    ]


def written_number(number: str | float, language: str) -> str:
    """With the language's decimal mark, but for a <<formula>>, which always has a point."""
    text = shortened(number) if isinstance(number, str) else repr(number).removesuffix(".0")
    return text if HOLE.search(text) else text.replace(".", decimal_mark(language))
