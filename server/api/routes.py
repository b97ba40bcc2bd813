"""The API that phones call. Its documentation is served at /api/docs."""

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError

from server.accounts.people import Declined
from server.accounts.throttling import Throttled
from server.api import accounts, health, joining, library, metrics, pairing, privacy, releases
from server.api import sync as traces
from server.api.bodies import bound_bodies

api = NinjaAPI(
    title="Cinq", version="1", description="Sign in, download releases and sync records.", auth=accounts.DeviceAuth()
)
bound_bodies(api)
api.add_router("", accounts.router)
api.add_router("", health.router)
api.add_router("", joining.router)
api.add_router("", library.router)
api.add_router("", metrics.router)
api.add_router("", pairing.router)
api.add_router("", privacy.router)
api.add_router("", releases.router)
api.add_router("", traces.router)
api.add_exception_handler(AuthenticationError, privacy.unknown_token)


@api.exception_handler(Throttled)
def throttled(request: HttpRequest, error: Throttled | type[Throttled]) -> HttpResponse:
    assert isinstance(error, Throttled)
    response = api.create_response(request, {"detail": str(error)}, status=429)
    response["Retry-After"] = error.seconds
    return response


@api.exception_handler(Declined)
def declined(request: HttpRequest, error: Declined | type[Declined]) -> HttpResponse:
    assert isinstance(error, Declined)
    return api.create_response(request, {"detail": str(error), "reason": error.reason}, status=400)
