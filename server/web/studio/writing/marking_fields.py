"""The editor's fields for how a typed answer is marked."""

from collections.abc import Mapping
from typing import Any

from django import forms

from notions.course.marking import FORMS, MOST_FIGURES, Marking
from notions.formats.marking_rules import LONGEST_UNIT

_FORMS = {"": "Any form"} | {form: form.capitalize() for form in FORMS}
_FORMS |= {f"{n} significant figures": f"{n} significant figure{'s' * (n > 1)}" for n in range(1, MOST_FIGURES + 1)}
_CASES = {"": None, "count": True, "ignored": False}


class MarkingFields(forms.Form):
    form = forms.ChoiceField(label="Required form", choices=_FORMS, required=False)
    unit = forms.CharField(label="Unit", max_length=LONGEST_UNIT, required=False)
    unit_required = forms.BooleanField(required=False)
    case = forms.ChoiceField(
        label="Capitals",
        choices={"": "Count where the answer shows it, as in Co or pH", "count": "Count", "ignored": "Do not count"},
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
