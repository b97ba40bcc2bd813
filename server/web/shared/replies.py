"""What pages share in answering a form."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.text import capfirst
from django_htmx.http import HttpResponseClientRedirect

from notions.errors import Refused
from server.courses.editing import Stale
from server.web.shared.roles import PageRequest


def done(request: PageRequest, message: str, goal: str) -> HttpResponse:
    """Flashes the message and redirects. A form that htmx sent needs htmx's own redirect header."""
    messages.success(request, message)
    return HttpResponseClientRedirect(goal) if request.htmx else HttpResponseRedirect(goal)


def status_of(error: Refused) -> int:
    return HTTPStatus.CONFLICT if isinstance(error, Stale) else HTTPStatus.BAD_REQUEST


def refusal(error: Refused) -> tuple[dict[str, Any], int]:
    """The template context and the HTTP status for a refused form."""
    return {"error": capfirst(str(error))}, status_of(error)
