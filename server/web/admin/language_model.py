"""Naming the language model that drafts for authors, testing it, and removing it."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from server.accounts.models import Role
from server.integrations.drafting import client
from server.integrations.drafting.models import LanguageModel
from server.web.accounts.forms import RefusableForm, exact, secret
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for


class ModelForm(RefusableForm):
    address = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=499,
        help_text=gettext_lazy(
            "Any OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1/ for llama.cpp on this server."
        ),
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )
    name = exact(gettext_lazy("Model"), gettext_lazy("Its name, as that server knows it."))
    key = secret(gettext_lazy("Key, if it needs one"), "new-password", gettext_lazy("It is never shown again."))
    seconds = forms.IntegerField(
        label=gettext_lazy("Seconds to wait for one reply"), min_value=1, max_value=600, initial=120
    )

    def __init__(self, data: Any, saved: LanguageModel | None) -> None:
        shown = ("address", "name", "seconds")
        super().__init__(data, initial={name: getattr(saved, name) for name in shown} if saved else {})
        self._saved = saved
        self.fields["key"].required = False
        if saved and saved.key:
            self.fields["key"].help_text = gettext(
                "One is saved. Leave this empty to keep it, unless the address changes."
            )

    def clean_key(self) -> str:
        if not ((key := str(self.cleaned_data["key"]).strip()).isascii() and key.isprintable()):
            raise forms.ValidationError(gettext("A key holds only plain letters, digits and signs. Paste it again."))
        return key

    def model(self) -> LanguageModel:
        """The settings as typed, not yet saved. The saved key is never sent to a new address."""
        model = LanguageModel(**self.cleaned_data, pk=self._saved.pk if self._saved else None)
        model.address = client.endpoint(model.address, has_key=bool(model.key))
        if self._saved and not model.key and model.address == self._saved.address:
            model.key = self._saved.key
        return model


@only_for(Role.ADMIN)
def language_model(request: PageRequest) -> HttpResponse:
    here, saved = reverse("school:language_model"), LanguageModel.objects.first()
    if request.POST.get("action") == "remove":
        LanguageModel.objects.all().delete()
        return done(
            request, gettext("The model and its key are removed. Drafts that wait can still be reviewed."), here
        )
    form = ModelForm.of(request, saved=saved)
    if form.is_valid():
        with form.refusing():
            _test(model := form.model())
            model.save()
            return done(request, gettext("The model answers, and is saved. Authors find it in the studio."), here)
    return form.page(request, "school/language_model.html", is_set=bool(saved))


def _test(model: LanguageModel) -> None:
    try:
        client.check(model)
    except Refused as error:
        raise Refused(
            gettext("The model did not pass the test, so nothing was saved. %(reason)s") % {"reason": error}
        ) from None
