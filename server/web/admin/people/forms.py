"""What an admin fills in about people and courses."""

from typing import TYPE_CHECKING, Any

from django import forms
from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext, gettext_lazy

from notions.formats.names import LONGEST_TITLE
from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course
from server.infra.merging import Conflict, marks_of, merged
from server.web.accounts.forms import RefusableForm, exact

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_ROLES = {
    Role.TUTOR: gettext_lazy("Tutor: runs classes and tests"),
    Role.EXPERT: gettext_lazy("Content expert: writes courses"),
    Role.ADMIN: gettext_lazy("Admin: sees and manages everything"),
}


class CheckboxesField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def __init__(self, rows: QuerySet[Any], label: "StrOrPromise", caption: str) -> None:
        """`caption` is a format for a row, such as `{0.name}`."""
        self._caption = caption
        super().__init__(rows, label=label, required=False, widget=forms.CheckboxSelectMultiple)

    def label_from_instance(self, obj: Any) -> str:
        return self._caption.format(obj)


class ClassCheckboxesField(CheckboxesField):
    """Labels each class with its tutors, since two classes may share a name."""

    def label_from_instance(self, obj: Any) -> str:
        tutors = ", ".join(sorted(tutor.name for tutor in obj.its_tutors)) or gettext("no tutor")
        return f"{super().label_from_instance(obj)} · {tutors}"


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
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_TITLE)
    email = forms.EmailField(
        label=gettext_lazy("E-mail address"),
        required=False,
        max_length=254,
        help_text=gettext_lazy("Optional. Only for a forgotten password."),
    )
    role = forms.ChoiceField(label=gettext_lazy("Role"), choices=_ROLES, widget=forms.RadioSelect)
    courses = CheckboxesField(Course.objects.only("title").order_by("title"), gettext_lazy("Courses"), "{0.title}")
    classes = ClassCheckboxesField(
        SchoolClass.objects.current()
        .order_by("grade", "name")
        .prefetch_related(Prefetch("members", User.objects.filter(role=Role.TUTOR), "its_tutors")),
        gettext_lazy("Classes"),
        "{0.name}",
    )
    active = forms.BooleanField(label=gettext_lazy("May sign in"), required=False)


class NewMemberForm(MemberForm):
    username = exact(gettext_lazy("Username"))


def _staff(role: Role, label: "StrOrPromise") -> CheckboxesField:
    return CheckboxesField(User.objects.filter(role=role).order_by("name"), label, "{0.name} ({0.username})")


class CourseStaffForm(StaleCheckedForm):
    open = forms.BooleanField(label=gettext_lazy("Open to every student"), required=False)
    experts = _staff(Role.EXPERT, gettext_lazy("Content experts who edit it"))
    tutors = _staff(Role.TUTOR, gettext_lazy("Tutors who may give it to their classes"))


class NameForm(RefusableForm):
    name = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_TITLE)


class MergeForm(RefusableForm):
    username = exact(gettext_lazy("Username of the account to keep"))


class EraseForm(RefusableForm):
    username = forms.CharField(
        label=gettext_lazy("To confirm, type their username"), widget=forms.TextInput({"autocomplete": "off"})
    )


class ApkForm(RefusableForm):
    apk = forms.FileField(label=gettext_lazy("APK file"), widget=forms.FileInput({"accept": ".apk"}))
