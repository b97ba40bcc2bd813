"""The web app's one page, and the two files that let a browser install it."""

import json

from csp.decorators import csp_update
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from mobile_app.pages.rendering import shell
from server.web.app.files import app_files
from server.web.app.sources import ROOT

_PRIMARY, _BACKGROUND = "#2f55c8", "#f5f6fa"  # as in cinq.css


@require_safe
@cache_control(no_cache=True)
@csp_update({"worker-src": ["'self'"], "manifest-src": ["'self'"], "media-src": ["data:"]})
def page(request: HttpRequest) -> HttpResponse:
    """The same for everyone. A service worker asks for its own version, so that it never keeps a mixture of two."""
    files = app_files()
    if request.GET.get("version", files.version) != files.version:
        raise Http404
    runtime = files.runtime if files.is_installed else ""
    return HttpResponse(shell(runtime, files.code, _BACKGROUND, online=reverse("overview")))


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Its first line changes with any file of the app, which is how a browser learns of a new version."""
    files = app_files()
    script = (ROOT / "mobile_app" / "web" / "service-worker.js").read_text()
    known = json.dumps({"version": files.version, "urls": files.urls})
    return HttpResponse(f"const APP = {known};\n{script}", content_type="text/javascript")


@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    code, start = app_files().code, reverse("app:page")
    icons = [
        {"src": f"{code}icon-{name}.png", "sizes": f"{side}x{side}", "type": "image/png", "purpose": purpose}
        for name, side, purpose in [("192", 192, "any"), ("512", 512, "any"), ("maskable", 512, "maskable")]
    ]
    described = {"id": start, "name": "Cinq", "short_name": "Cinq", "start_url": start, "scope": start, "icons": icons}
    look = {"display": "standalone", "theme_color": _PRIMARY, "background_color": _BACKGROUND}
    return JsonResponse(described | look, content_type="application/manifest+json")
