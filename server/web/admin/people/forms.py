"""What an admin fills in about people and courses."""

from typing import Any

from django import forms
from django.db.models import Prefetch, QuerySet

from notions.errors import Stale
from notions.formats.names import LONGEST_TITLE
from notions.plain import fingerprint
from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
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
    """A form that detects edits made by someone else since it was opened, so that saving cannot undo them."""

    seen = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: Any, initial: dict[str, Any]) -> None:
        self._now = fingerprint(ascii(initial))
        super().__init__(data and data.copy(), initial=initial | {"seen": self._now})

    def refuse_if_stale(self) -> None:
        if self.cleaned_data["seen"] != self._now:
            self.data["seen"] = self._now  # type: ignore[index]
            raise Stale("Someone changed this while you had it open. Open it again to see how, or save to overrule it.")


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
