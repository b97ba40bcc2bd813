import segno
from django.conf import settings
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from notions.invitation import Invitation
from server.joining.apk import apk_path
from server.joining.certificate import own_code


@require_safe
@never_cache  # the address is the one that this visitor used, and must not be shown to another
def join(request: HttpRequest) -> HttpResponse:
    invitation = Invitation(request.get_host()[:300], own_code() if settings.OWN_CERTIFICATE else "")
    shown = {
        "invitation": invitation,
        "qr": segno.make_qr(invitation.link).svg_data_uri(scale=6, light="white"),
        "apk_size": apk_path().stat().st_size if apk_path().exists() else None,
    }
    return render(request, "joining/join.html", shown)


@require_safe
def apk(request: HttpRequest) -> FileResponse:
    """For other WSGI servers: `cinq serve` sends the file itself."""
    try:
        file = apk_path().open("rb")
    except FileNotFoundError:
        raise Http404 from None
    return FileResponse(file, as_attachment=True, content_type="application/vnd.android.package-archive")
