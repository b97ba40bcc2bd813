"""The editor's fields for how a typed answer is marked."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy, ngettext, pgettext

from notions.course.marking import FORMS, MOST_FIGURES, Marking
from notions.formats.marking_rules import LONGEST_UNIT
from server.web.studio.vocabulary import translated


def _forms() -> list[tuple[str, str]]:
    named = [(form, translated(form).capitalize()) for form in FORMS]
    figures = [
        (
            f"{n} significant figures",
            ngettext("%(number)s significant figure", "%(number)s significant figures", n) % {"number": n},
        )
        for n in range(1, MOST_FIGURES + 1)
    ]
    return [("", gettext("Any form")), *named, *figures]


_CASES = {"": None, "count": True, "ignored": False}


def _cases() -> list[tuple[str, str]]:
    return [
        ("", gettext("Count where the answer shows it, as in Co or pH")),
        ("count", pgettext("capitals", "Count")),
        ("ignored", pgettext("capitals", "Do not count")),
    ]


class MarkingFields(forms.Form):
    form = forms.ChoiceField(label=gettext_lazy("Required form"), choices=_forms, required=False)
    unit = forms.CharField(label=gettext_lazy("Unit"), max_length=LONGEST_UNIT, required=False)
    unit_required = forms.BooleanField(required=False)
    case = forms.ChoiceField(
        label=gettext_lazy("Capitals"),
        choices=_cases,
        required=False,
    )


def drawn_marking(marking: Marking) -> dict[str, Any]:
    return vars(marking) | {"case": next(name for name, case in _CASES.items() if case is marking.case)}


def typed_marking(typed: Mapping[str, Any]) -> Marking:
    """Without what is left in the hidden fields of another kind."""
    kind = typed["kind"]
    return Marking(
        typed["form"] if kind in ("numeric", "expression") else "",
        typed["unit"] if kind == "numeric" else "",
        typed["unit_required"] and kind == "numeric",
        _CASES[typed["case"]] if kind in ("short", "expression") else None,
    )
