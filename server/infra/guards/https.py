from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from server.infra.guards import View


def spare_localhost(view: View) -> View:
    """HSTS covers every port of a name, so one visit to https://localhost would bar a plain server on loopback."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = view(request)
        name, _port = split_domain_port(request.headers.get("Host", ""))
        if name.rpartition(".")[2] == "localhost":
            del response["Strict-Transport-Security"]
        return response

    return middleware
