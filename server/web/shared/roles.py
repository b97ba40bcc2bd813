"""The decorator that restricts a page to some roles."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from django_htmx.middleware import HtmxDetails

from server.accounts.models import Role, User


class PageRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


Page = Callable[..., HttpResponseBase]


def only_for(*roles: Role) -> Callable[[Page], Page]:
    def decorate(view: Page) -> Page:
        @wraps(view)
        def guarded(request: PageRequest, **named: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if request.user.role not in roles:
                raise PermissionDenied
            response = view(request, **named)
            if "Cache-Control" not in response:  # Back, after a sign-out, must show the next person nothing
                add_never_cache_headers(response)
            return response

        return guarded

    return decorate
