"""Setting the record store, testing it, and seeing how far it has got."""

from typing import Any

from django.contrib import messages
from django.db.models import Count, F, Q, Sum
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse

from notions.errors import Refused
from server.accounts.models import Origin, Role, User
from server.infra.jobs.queue import worker_is_running
from server.integrations.xapi import client, sending, store_settings
from server.integrations.xapi.models import RecordStore
from server.web.admin.record_store.form import StoreForm
from server.web.shared.replies import done
from server.web.shared.roles import PageRequest, only_for

_REASONS_SHOWN = 5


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
            return _done(request, "The store answers, and is saved.")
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
                return _done(request, "The store answers, and accepts the key. The test stored nothing.")
        case "pause" | "resume":
            RecordStore.objects.update(sending=action == "resume", next_try=None)
            return _done(request, "Sending goes on from where it stopped." if action == "resume" else "Paused.")
        case "again":
            store_settings.try_again()
            return _done(request, "Cinq will try again within a minute.")
        case "remove":
            RecordStore.objects.all().delete()
            return _done(request, "Nothing more will be sent. The store keeps what it has.")
    return HttpResponseRedirect(reverse("school:record_store"))


def _test(store: RecordStore) -> None:
    try:
        client.check(store)
    except client.StoreFailed as failure:
        raise Refused(f"The store did not pass the test. {failure}") from None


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
