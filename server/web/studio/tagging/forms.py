"""What the tagging pages post: the typed fields of chapters and notions, and the ticked rows of a list."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from notions.course.content import GRADES
from notions.errors import Refused, Stale
from notions.formats.names import LONGEST_TITLE
from notions.plain import fingerprint
from server.web.shared.roles import PageRequest
from server.web.studio.writing.text_input import form_faults


class _Form(forms.Form):
    def read(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Refused(" ".join(form_faults(self)))
        return self.cleaned_data


class GradeForm(_Form):
    grade = forms.IntegerField(label=gettext_lazy("Grade"), min_value=GRADES[0], max_value=GRADES[-1])


class NewChapterForm(GradeForm):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=LONGEST_TITLE)


class ChapterForm(NewChapterForm):
    cycle = forms.CharField(label=gettext_lazy("Cycle"), required=False, strip=False)
    place = forms.IntegerField(label=gettext_lazy("Place"), min_value=1, required=False)


class GroupForm(_Form):
    unit = forms.CharField(
        label=gettext_lazy("Unit"), max_length=LONGEST_TITLE, required=False, widget=forms.TextInput({"list": "units"})
    )
    area = forms.CharField(
        label=gettext_lazy("Area"), max_length=LONGEST_TITLE, required=False, widget=forms.TextInput({"list": "areas"})
    )


class NotionForm(GroupForm):
    title = forms.CharField(label=gettext_lazy("Name"), max_length=LONGEST_TITLE)


def selection(ids: Sequence[str]) -> str:
    """A fingerprint of all the rows that a search finds, which "select all" posts in place of their ids."""
    return fingerprint(sorted(ids))


def ticked(request: PageRequest, found: Sequence[str], known: dict[str, Any], noun: str) -> list[str]:
    """The ids that a list's form names: its ticked rows, or all that were `found`."""
    if everything := request.POST.get("everything"):
        if everything != selection(found):
            raise Stale(
                gettext("The list has changed since it was drawn, so nothing was done. Check it, then try again.")
            )
        return list(found)
    ids = request.POST.getlist("ticked")
    of_chapters = noun == "chapter"
    if not ids:
        raise Refused(
            gettext("Tick at least one chapter first.") if of_chapters else gettext("Tick at least one notion first.")
        )
    if not set(ids) <= known.keys():
        raise Stale(
            gettext("Someone has removed a ticked chapter, so nothing was done. Check the list, then try again.")
            if of_chapters
            else gettext("Someone has removed a ticked notion, so nothing was done. Check the list, then try again.")
        )
    return ids
