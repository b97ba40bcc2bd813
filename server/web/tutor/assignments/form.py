"""The form on which a tutor sets or edits an assignment."""

from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext

from notions.errors import Refused
from notions.formats.names import checked
from server.accounts.models import User
from server.assignments.models import LONGEST_TITLE, Assignment
from server.assignments.setting import Terms
from server.classes.models import SchoolClass
from server.web.templatetags.school_time import at_school
from server.web.tutor.assignments.choices import ClassChoices, other_classes, students_by_class

LONGEST_TEST = 50  # questions
MOST_MINUTES = 600
_YEARS = range(2000, 2200)


class _Moment(forms.DateTimeField):
    def __init__(self) -> None:
        widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")
        super().__init__(required=False, widget=widget)

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code == "ambiguous_timezone":  # Django's words for it cannot be replaced by `error_messages`
                raise forms.ValidationError(
                    gettext("The clocks change that night, so this time comes twice or never. Choose another hour.")
                ) from None
            raise

    def validate(self, value: datetime | None) -> None:
        if value and value.year not in _YEARS:
            raise forms.ValidationError(gettext("Check the year."))


class AssignmentForm(forms.Form):
    title = forms.CharField(max_length=LONGEST_TITLE, required=False)
    opens = _Moment()
    closes = _Moment()
    length = forms.IntegerField(min_value=1, max_value=LONGEST_TEST)
    minutes = forms.IntegerField(min_value=1, max_value=MOST_MINUTES, required=False)

    def __init__(self, typed: QueryDict, assignment: Assignment, school_class: SchoolClass, user: User) -> None:
        """The long lists are read from `typed` and drawn by the template: a widget for each student would be slow."""
        super().__init__(typed, auto_id="%s")
        self._typed, self._assignment, self._class = typed, assignment, school_class
        self.other_classes = other_classes(user, school_class, assignment.course)
        self.chapters = set(typed.getlist("chapters"))
        self.ticked_classes = [each for each in self.other_classes if str(each.pk) in typed.getlist("classes")]
        self.for_chosen = typed.get("who") == "chosen"
        if not assignment.is_test:
            del self.fields["length"], self.fields["minutes"]

    @cached_property
    def rolls(self) -> list[ClassChoices]:
        """The students to offer, by class, with this class first."""
        return students_by_class([self._class, *(self.other_classes if self._assignment.is_test else ())], self._typed)

    def clean_title(self) -> str:
        try:
            return self.cleaned_data["title"] and checked(self.cleaned_data["title"], "title")
        except Refused as error:
            raise forms.ValidationError(str(error)) from None

    def terms(self, now: float) -> Terms:
        """The assignment's terms as typed. Raises `Refused` if they are not valid."""
        if not self.is_valid():
            raise Refused(gettext("Check the marked field."))
        classes = [self._class, *(() if self.for_chosen else self.ticked_classes)]
        opens, closes = self._time("opens") or now // 60 * 60, self._time("closes")
        if closes is not None and closes != self._assignment.closes and opens < closes < now:
            raise Refused(gettext("That closing time has already passed."))
        return Terms(
            title=self.cleaned_data["title"],
            chapters=list(self.chapters),
            classes=classes,
            opens=opens,
            closes=closes,
            length=self.cleaned_data.get("length", self._assignment.length),
            minutes=self.cleaned_data.get("minutes"),
            chosen=[seat.student for seat in self.rolls[0].seats if seat.chosen] if self.for_chosen else None,
            extra_minutes=self._extra_minutes(classes) if self._assignment.is_test else {},
        )

    def _time(self, name: str) -> float | None:
        """A field's time. The field shows no seconds, so the stored time is kept if it was left unchanged."""
        typed: datetime | None = self.cleaned_data[name]
        stored: float | None = getattr(self._assignment, name)
        if typed is None:
            return None
        return stored if stored is not None and stored // 60 * 60 == typed.timestamp() else typed.timestamp()

    def _extra_minutes(self, classes: list[SchoolClass]) -> dict[int, int]:
        given = {}
        for seat in (seat for roll in self.rolls if roll.school_class in classes for seat in roll.seats):
            text = seat.extra or "0"
            if not (text.isdecimal() and len(text) <= len(str(MOST_MINUTES)) and int(text) <= MOST_MINUTES):
                raise Refused(
                    gettext("The extra time of %(name)s must be a whole number of minutes, up to %(most)s.")
                    % {"name": seat.name, "most": MOST_MINUTES}
                )
            given[seat.student] = int(text)
        return given


def as_typed(values: Mapping[str, Any]) -> QueryDict:
    """Lists become repeated fields, and None an empty one."""
    typed = QueryDict(mutable=True)
    for name, value in values.items():
        each = value if isinstance(value, list) else [value]
        typed.setlist(name, ["" if one is None else str(one) for one in each])
    return typed


def time_field(seconds: float | None) -> str | None:
    return None if seconds is None else at_school(seconds).strftime("%Y-%m-%dT%H:%M")
