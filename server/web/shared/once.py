"""A form that is sent twice is carried out once, and gets the same reply both times.

Django masks the CSRF token afresh for every page, so the same token with the same fields is the same form sent again:
by a double tap, Reload, Back or a browser that lost the reply. A form that htmx sends stays on its page, so cinq.js
adds a header that changes after each reply.
"""

import base64
import pickle
import time
from datetime import timedelta

from cryptography.fernet import Fernet
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from server.accounts.models import SentForm

_KEPT = timedelta(minutes=10)
_PATIENCE, _PAUSE = 60.0, 0.05  # seconds that the second waits for the first


class OnceOnly(MiddlewareMixin):
    """Goes outside the session and CSRF middleware: a sign-in changes both cookies before its second tap arrives."""

    def process_view(self, request: HttpRequest, view: object, *_: object) -> HttpResponse | None:
        if not (form := _sent(request)):
            return None
        key = salted_hmac("form", form, algorithm="sha256").hexdigest()
        cipher = Fernet(base64.urlsafe_b64encode(salted_hmac("reply", form, algorithm="sha256").digest()))
        rows, until = SentForm.objects.filter(pk=key), time.monotonic() + _PATIENCE
        while not _claim(key):
            if (kept := rows.values_list("reply", flat=True).first()) is not None:
                user, reply = pickle.loads(cipher.decrypt(bytes(kept)))
                if user in (None, request.user.pk):
                    vars(request)["first_reply"] = reply
                    return HttpResponse()
                return None
            if time.monotonic() > until:  # its process was killed
                rows.delete()
            time.sleep(_PAUSE)
        vars(request)["claim"] = rows, cipher
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if claim := vars(request).get("claim"):
            rows, cipher = claim
            if response.status_code >= 400 or response.streaming:  # nothing was done, so it may be tried again
                rows.delete()
            else:  # a page may show a password, so it is for the same person only
                user = request.user.pk if response.status_code < 300 else None
                rows.update(reply=cipher.encrypt(pickle.dumps((user, response))))
        first: HttpResponseBase = vars(request).get("first_reply", response)
        return first


def _sent(request: HttpRequest) -> str:
    """Empty for a sync or statements, and for a student's command, which is safe to repeat and must be quick."""
    if request.method != "POST" or request.path_info.startswith(("/api/", "/xapi/", "/play/", "/app/")):
        return ""
    is_htmx = "HX-Request" in request.headers
    if not (token := request.headers.get("Cinq-Once") if is_htmx else request.POST.get("csrfmiddlewaretoken")):
        return ""
    files = [(name, each.name, each.size) for name, sent in request.FILES.lists() for each in sent]
    return ascii([token, request.get_full_path(), sorted(request.POST.lists()), files])


def _claim(key: str) -> bool:
    SentForm.objects.filter(expires__lt=timezone.now()).delete()
    try:
        with transaction.atomic():
            SentForm.objects.create(key=key, expires=timezone.now() + _KEPT)
    except IntegrityError:
        return False
    return True
