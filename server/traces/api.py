import time

from ninja import Router

from server.accounts.api import DeviceRequest, Problem
from server.traces import syncing
from server.traces.protocol import SyncReply, SyncRequest

router = Router(tags=["sync"])


@router.post("/sync", response={200: SyncReply, 401: Problem, 413: Problem})
def sync(request: DeviceRequest, message: SyncRequest) -> SyncReply:
    """Stores the device's outbox, and returns what the device lacks. It is safe to send again."""
    return syncing.sync(request.auth.user, message, time.time())
