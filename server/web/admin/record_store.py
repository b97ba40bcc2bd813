"""Setting the record store, testing it, and seeing how far it has got."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, F, Q, Sum
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy

from notions.errors import Refused
from server.accounts.models import Origin, Role, User
from server.infra.jobs.queue import worker_is_running
from server.integrations.xapi import client, sending, store_settings
from server.integrations.xapi.models import RecordStore
from server.integrations.xapi.store_settings import endpoint
from server.web.accounts.forms import RefusableForm, exact, secret
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

_REASONS_SHOWN = 5


class StoreForm(RefusableForm):
    address = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=499,
        help_text=gettext_lazy(
            "The store’s xAPI endpoint, such as https://lrs.example.org/xapi/. A new one is sent everything."
        ),
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none", "spellcheck": "false"}),
    )
    username = exact(gettext_lazy("Key, or username"))
    password = secret(gettext_lazy("Secret, or password"), "new-password")
    typed = forms.BooleanField(label=gettext_lazy("Include typed answers, which may hold a name"), required=False)
    simulated = forms.BooleanField(label=gettext_lazy("Include simulated students, marked as such"), required=False)

    def __init__(self, data: Any, saved: RecordStore | None) -> None:
        shown = ("address", "username", "typed", "simulated")
        super().__init__(data, initial={name: getattr(saved, name) for name in shown} if saved else {})
        self._saved = saved
        if saved:
            self.fields["password"].required = False
            self.fields["password"].help_text = gettext("Leave it empty to keep the saved one.")

    def clean_address(self) -> str:
        try:
            return endpoint(self.cleaned_data["address"])
        except Refused as error:
            raise forms.ValidationError(str(error)) from None

    def clean_username(self) -> str:
        if ":" in (username := str(self.cleaned_data["username"])):
            raise forms.ValidationError(gettext("A key has no colon. What follows one is the secret."))
        return username

    def clean_password(self) -> str:
        """The typed secret, or else the saved one, which is never sent to a new address."""
        if typed := self.cleaned_data["password"]:
            return str(typed)
        if self._saved and self.cleaned_data.get("address") in (None, self._saved.address):
            return self._saved.password
        raise forms.ValidationError(gettext("Type the secret for this address."))

    def store(self) -> RecordStore:
        """The settings as typed, not yet saved."""
        return RecordStore(sending=not self._saved or self._saved.sending, **self.cleaned_data)


@only_for(Role.ADMIN)
def record_store(request: PageRequest) -> HttpResponse:
    saved = RecordStore.objects.first()
    if action := request.POST.get("action"):
        return _act(request, saved, action)
    form = StoreForm.of(request, saved=saved)
    if form.is_valid():
        with form.refusing():
            _test(store := form.store())
            store_settings.choose(store)
            return _done(request, gettext("The store answers, and is saved."))
    return form.page(
        request,
        "school/record_store.html",
        store=saved,
        has_simulated=User.objects.filter(origin=Origin.SIMULATED).exists(),
        **(_standing(saved) if saved else {}),
    )


def _act(request: PageRequest, store: RecordStore | None, action: str) -> HttpResponse:
    match action if store else None:
        case "test" if store:
            try:
                _test(store)
            except Refused as error:
                messages.error(request, str(error))
            else:
                return _done(request, gettext("The store answers, and accepts the key. The test stored nothing."))
        case "pause" | "resume":
            RecordStore.objects.update(sending=action == "resume", next_try=None)
            return _done(
                request, gettext("Sending goes on from where it stopped.") if action == "resume" else gettext("Paused.")
            )
        case "again":
            store_settings.try_again()
            return _done(request, gettext("Cinq will try again within a minute."))
        case "remove":
            RecordStore.objects.all().delete()
            return _done(request, gettext("Nothing more will be sent. The store keeps what it has."))
    return HttpResponseRedirect(reverse("school:record_store"))


def _test(store: RecordStore) -> None:
    try:
        client.check(store)
    except client.StoreFailed as failure:
        raise Refused(gettext("The store did not pass the test. %(reason)s") % {"reason": failure}) from None


def _done(request: PageRequest, message: str) -> HttpResponse:
    return done(request, message, reverse("school:record_store"))


def _standing(store: RecordStore) -> dict[str, Any]:
    totals = sending.progress(store).aggregate(
        held=Sum("last", default=0), passed=Sum("reached", default=0), behind=Count("pk", Q(last__gt=F("reached")))
    )
    reasons = store.refusals.values("reason").annotate(count=Count("pk")).order_by("-count", "reason")
    return {
        "percent": 100 * totals["passed"] // totals["held"] if totals["held"] else 100,
        "behind": totals["behind"],
        "refused": store.refusals.count(),
        "reasons": reasons[:_REASONS_SHOWN],
        "has_worker": worker_is_running(),
    }
