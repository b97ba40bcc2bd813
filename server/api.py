"""The API that phones call. Its documentation is served at /api/docs."""

from django.db import connection
from django.http import HttpRequest
from ninja import NinjaAPI

from server.accounts import api as accounts
from server.releases import api as releases
from server.traces import api as traces

api = NinjaAPI(
    title="Cinq",
    version="1",
    description="Sign in, download releases and sync records.",
    auth=accounts.DeviceAuth(),
)
api.add_router("", accounts.router)
api.add_router("", releases.router)
api.add_router("", traces.router)


@api.get("/health", auth=None)
def health(request: HttpRequest) -> dict[str, str]:
    """Answers when the server and its database do."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return {"status": "ok"}
