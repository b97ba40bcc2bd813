"""The typed fields of chapters and notions."""

from typing import Any

from django import forms

from notions.course.content import GRADES
from notions.errors import Refused
from notions.formats.names import LONGEST_TITLE
from server.web.studio.writing.text_input import form_faults


class _Form(forms.Form):
    def read(self) -> dict[str, Any]:
        if not self.is_valid():
            raise Refused(" ".join(form_faults(self)))
        return self.cleaned_data


class GradeForm(_Form):
    grade = forms.IntegerField(min_value=GRADES[0], max_value=GRADES[-1])


class NewChapterForm(GradeForm):
    title = forms.CharField(max_length=LONGEST_TITLE)


class ChapterForm(NewChapterForm):
    cycle = forms.CharField(required=False, strip=False)
    place = forms.IntegerField(min_value=1, required=False)


class GroupForm(_Form):
    unit = forms.CharField(max_length=LONGEST_TITLE, required=False, widget=forms.TextInput({"list": "units"}))
    area = forms.CharField(max_length=LONGEST_TITLE, required=False, widget=forms.TextInput({"list": "areas"}))


class NotionForm(GroupForm):
    title = forms.CharField(label="Name", max_length=LONGEST_TITLE)
