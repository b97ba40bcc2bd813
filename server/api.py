"""The API that phones call. Its documentation is served at /api/docs."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import connection
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI

from server.accounts import api as accounts
from server.releases import api as releases
from server.traces import api as traces

api = NinjaAPI(
    title="Cinq", version="1", description="Sign in, download releases and sync records.", auth=accounts.DeviceAuth()
)
api.add_router("", accounts.router)
api.add_router("", releases.router)
api.add_router("", traces.router)


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, _: object) -> HttpResponse:
    detail = f"A request may hold at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes. Send fewer records at a time."
    return api.create_response(request, {"detail": detail}, status=413)


@api.get("/health", auth=None, tags=["health"])
def health(request: HttpRequest) -> dict[str, str]:
    """Answers when the server and its database do."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return {"status": "ok"}
