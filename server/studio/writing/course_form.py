"""What every course has from the start: a title and a language."""

from django import forms
from django.conf.locale import LANG_INFO

from notions.errors import Refused
from notions.formats.names import LONGEST_TITLE, checked
from server.studio.writing.typed import sentence


class CourseForm(forms.Form):
    title = forms.CharField(label="Title", max_length=LONGEST_TITLE)
    language = forms.RegexField(
        r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}\Z",
        label="Language",
        initial="en",
        strip=True,
        error_messages={"invalid": "Use a code such as en, fr or es-MX."},
        widget=forms.TextInput({"list": "languages", "autocapitalize": "none"}),
    )
    languages = {code: about["name"] for code, about in LANG_INFO.items() if "name" in about}

    def clean_title(self) -> str:
        try:
            return checked(self.cleaned_data["title"], "title", LONGEST_TITLE)
        except Refused as error:
            raise forms.ValidationError(sentence(str(error))) from None
