"""What an admin fills in about people and courses."""

from typing import Any

from django import forms
from django.db.models import Prefetch, QuerySet

from notions.formats.names import LONGEST_TITLE
from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.merging import Conflict, marks_of, merged
from server.web.accounts.forms import RefusableForm, exact

_ROLES = {
    Role.TUTOR: "Tutor: runs classes and tests",
    Role.EXPERT: "Content expert: writes courses",
    Role.ADMIN: "Admin: sees and manages everything",
}


class CheckboxesField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def __init__(self, rows: QuerySet[Any], label: str, caption: str) -> None:
        """`caption` is a format for a row, such as `{0.name}`."""
        self._caption = caption
        super().__init__(rows, label=label, required=False, widget=forms.CheckboxSelectMultiple)

    def label_from_instance(self, obj: Any) -> str:
        return self._caption.format(obj)


class ClassCheckboxesField(CheckboxesField):
    """Labels each class with its tutors, since two classes may share a name."""

    def label_from_instance(self, obj: Any) -> str:
        tutors = ", ".join(sorted(tutor.name for tutor in obj.its_tutors))
        return f"{super().label_from_instance(obj)} · {tutors or 'no tutor'}"


class StaleCheckedForm(RefusableForm):
    """A form whose save keeps what someone else has changed in other fields since it was opened."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        self._now = initial
        super().__init__(data and data.copy(), initial=initial | {"seen": marks_of(initial)})

    def merged(self) -> dict[str, Any]:
        """What to save. Rows are given by their primary keys. Raises `Conflict`."""
        typed = {name: self.cleaned_data[name] for name in self._now}
        mine = {name: sorted(row.pk for row in v) if isinstance(v, QuerySet) else v for name, v in typed.items()}
        try:
            return merged(self.cleaned_data["seen"], self._now, mine, self._in_words)
        except Conflict as conflict:
            self.data["seen"] = conflict.seen  # type: ignore[index]
            raise

    def _in_words(self, name: str, value: Any) -> tuple[str, Any]:
        if isinstance(field := self.fields[name], CheckboxesField) and field.queryset is not None:
            value = [field.label_from_instance(row) for row in field.queryset.filter(pk__in=value)]
        return str(field.label), value


class MemberForm(StaleCheckedForm):
    name = forms.CharField(label="Name", max_length=LONGEST_TITLE)
    email = forms.EmailField(
        label="E-mail address", required=False, max_length=254, help_text="Optional. Only for a forgotten password."
    )
    role = forms.ChoiceField(label="Role", choices=_ROLES, widget=forms.RadioSelect)
    courses = CheckboxesField(Course.objects.only("title").order_by("title"), "Courses", "{0.title}")
    classes = ClassCheckboxesField(
        SchoolClass.objects.current()
        .order_by("grade", "name")
        .prefetch_related(Prefetch("members", User.objects.filter(role=Role.TUTOR), "its_tutors")),
        "Classes",
        "{0.name}",
    )
    active = forms.BooleanField(label="May sign in", required=False)


class NewMemberForm(MemberForm):
    username = exact("Username")


def _staff(role: Role, label: str) -> CheckboxesField:
    return CheckboxesField(User.objects.filter(role=role).order_by("name"), label, "{0.name} ({0.username})")


class CourseStaffForm(StaleCheckedForm):
    open = forms.BooleanField(label="Open to every student", required=False)
    experts = _staff(Role.EXPERT, "Content experts who edit it")
    tutors = _staff(Role.TUTOR, "Tutors who may give it to their classes")


class NameForm(RefusableForm):
    name = forms.CharField(label="Name", max_length=LONGEST_TITLE)


class MergeForm(RefusableForm):
    username = exact("Username of the account to keep")


class EraseForm(RefusableForm):
    username = forms.CharField(label="To confirm, type their username", widget=forms.TextInput({"autocomplete": "off"}))


class ApkForm(RefusableForm):
    apk = forms.FileField(label="APK file", widget=forms.FileInput({"accept": ".apk"}))
