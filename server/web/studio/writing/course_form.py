"""What every course has from the start: a title and a language."""

from django import forms
from django.conf.locale import LANG_INFO
from django.utils.translation import gettext_lazy

from notions.errors import Refused
from notions.formats.folder.reader import LANGUAGE_CODE, LANGUAGE_HINT
from notions.formats.names import LONGEST_TITLE, checked
from server.web.accounts.forms import RefusableForm
from server.web.studio.writing.text_input import sentence


class CourseForm(RefusableForm):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=LONGEST_TITLE)
    language = forms.RegexField(
        LANGUAGE_CODE,
        label=gettext_lazy("Language"),
        initial="en",
        strip=True,
        error_messages={"invalid": gettext_lazy(LANGUAGE_HINT)},
        widget=forms.TextInput({"list": "languages", "autocapitalize": "none"}),
    )
    languages = {code: gettext_lazy(about["name"]) for code, about in LANG_INFO.items() if "name" in about}

    def clean_title(self) -> str:
        try:
            return checked(self.cleaned_data["title"], "title", LONGEST_TITLE)
        except Refused as error:
            raise forms.ValidationError(sentence(str(error))) from None
