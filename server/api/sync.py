import time

from django.http import HttpResponse
from ninja import Router

from server.accounts.tokens import note_install
from server.api import syncing
from server.api.accounts import DeviceRequest, Problem
from server.api.privacy import Erased
from server.releases.held_releases import note_held
from server.traces.protocol import SyncReply, SyncRequest

router = Router(tags=["sync"])


@router.post("/sync", response={200: SyncReply, 401: Problem, 410: Erased, 413: Problem})
def sync(request: DeviceRequest, message: SyncRequest) -> HttpResponse:
    """Stores the device's outbox, and returns what the device lacks. It is safe to send again."""
    note_install(request.auth, message.install)
    note_held(request.auth.pk, request.auth.releases, message.releases)
    return HttpResponse(syncing.sync(request.auth.user_id, message, time.time()), content_type="application/json")
