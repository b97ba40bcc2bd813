"""The API that phones call. Its documentation is served at /api/docs."""

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Status
from ninja.errors import AuthenticationError

from server.accounts import api as accounts
from server.privacy import api as privacy
from server.releases import api as releases
from server.traces import api as traces

api = NinjaAPI(
    title="Cinq", version="1", description="Sign in, download releases and sync records.", auth=accounts.DeviceAuth()
)
api.add_router("", accounts.router)
api.add_router("", privacy.router)
api.add_router("", releases.router)
api.add_router("", traces.router)
api.add_exception_handler(AuthenticationError, privacy.unknown_token)


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, _: object) -> HttpResponse:
    detail = f"A request may hold at most {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes. Send fewer records at a time."
    return api.create_response(request, {"detail": detail}, status=413)


@api.get("/health", auth=None, tags=["health"], response={200: dict[str, str], 503: dict[str, str]})
def health(request: HttpRequest) -> Status[dict[str, str]]:
    """Says whether the server can reach its database."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return Status(503, {"status": "no database"})
    return Status(200, {"status": "ok"})
