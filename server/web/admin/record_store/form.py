"""The record store's settings."""

from typing import Any

from django import forms

from notions.errors import Refused
from server.integrations.xapi.models import RecordStore
from server.integrations.xapi.store_settings import endpoint
from server.web.accounts.forms import RefusableForm, exact, secret


class StoreForm(RefusableForm):
    address = forms.CharField(
        label="Address",
        max_length=499,
        help_text="The store’s xAPI endpoint, such as https://lrs.example.org/xapi/. A new one is sent everything.",
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )
    username = exact("Key, or username")
    password = secret("Secret, or password", "new-password")
    typed = forms.BooleanField(label="Include typed answers, which may hold a name", required=False)
    simulated = forms.BooleanField(label="Include simulated students, marked as such", required=False)

    def __init__(self, data: Any, saved: RecordStore | None) -> None:
        shown = ("address", "username", "typed", "simulated")
        super().__init__(data, initial={name: getattr(saved, name) for name in shown} if saved else {})
        self._saved = saved
        if saved:
            self.fields["password"].required = False
            self.fields["password"].help_text = "Leave it empty to keep the saved one."

    def clean_address(self) -> str:
        try:
            return endpoint(self.cleaned_data["address"])
        except Refused as error:
            raise forms.ValidationError(str(error)) from None

    def clean_username(self) -> str:
        if ":" in (username := str(self.cleaned_data["username"])):
            raise forms.ValidationError("A key has no colon. What follows one is the secret.")
        return username

    def clean_password(self) -> str:
        """The saved secret goes to no address but its own."""
        if typed := self.cleaned_data["password"]:
            return str(typed)
        if self._saved and self.cleaned_data.get("address") in (None, self._saved.address):
            return self._saved.password
        raise forms.ValidationError("Type the secret for this address.")

    def store(self) -> RecordStore:
        """Unsaved."""
        return RecordStore(sending=not self._saved or self._saved.sending, **self.cleaned_data)
