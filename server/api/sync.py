import time

from django.http import HttpResponse, JsonResponse
from django.views.decorators.gzip import gzip_page
from ninja import Router
from ninja.decorators import decorate_view

from server.accounts.tokens import note_install
from server.api import syncing
from server.api.accounts import DeviceRequest, Problem
from server.api.privacy import Erased
from server.releases.held_releases import note_held
from server.traces.protocol import SyncReply, SyncRequest

router = Router(tags=["sync"])


@router.post("/sync", response={200: SyncReply, 401: Problem, 410: Erased, 413: Problem, 429: Problem})
@decorate_view(gzip_page)  # safe from BREACH: the reply holds no token, and no other site can make a browser send one
def sync(request: DeviceRequest, message: SyncRequest) -> HttpResponse:
    """Stores the device's outbox, and returns what the device lacks. It is safe to send again."""
    note_install(request.auth, message.install)
    note_held(request.auth.pk, request.auth.releases, message.releases)
    try:
        return HttpResponse(syncing.sync(request.auth.user_id, message, time.time()), content_type="application/json")
    except syncing.MustWait as wait:
        return JsonResponse({"detail": str(wait)}, status=429, headers={"Retry-After": wait.seconds})
