"""A draft's images and recordings: shown, listed, added and removed."""

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpResponse, HttpResponseRedirect, JsonResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.errors import Refused
from notions.formats.files import MB
from notions.formats.media import LARGEST_MEDIA, names_a_sound
from notions.plain import folded
from server.courses.media import add_image, is_font, remove_image
from server.courses.models import Course
from server.web.shared.limits import takes_up_to
from server.web.shared.media import media_response
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.writing.text_input import sentence

_PER_PAGE = 24


@studio_page
def media(request: PageRequest, course: Course) -> HttpResponseBase:
    digest = course.media.get(request.GET.get("name", ""))
    if not digest:
        raise Http404
    return media_response(request, course.slug, digest)


@takes_up_to(LARGEST_MEDIA + MB)
@studio_page
@require_POST
def upload(request: PageRequest, course: Course) -> HttpResponse:
    try:
        return JsonResponse({"name": _added(course, request.FILES.get("image"))})
    except Refused as error:
        return JsonResponse({"error": sentence(str(error))}, status=400)


@takes_up_to(LARGEST_MEDIA + MB)
@studio_page
def images(request: PageRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        try:
            if (name := request.POST.get("remove")) and not is_font(name):
                remove_image(course, name)
                messages.success(request, gettext("Removed “%(name)s” from the draft.") % {"name": name})
            else:
                messages.success(
                    request, gettext("Added “%(name)s”.") % {"name": _added(course, request.FILES.get("image"))}
                )
        except Refused as error:
            messages.error(request, sentence(str(error)))
        return HttpResponseRedirect(request.get_full_path())
    words = request.GET.get("words", "")
    names = sorted((name for name in course.media if not is_font(name) and folded(words) in folded(name)), key=folded)
    page = page_of(request, names, _PER_PAGE)
    context = {"page": page, "words": words, "largest": LARGEST_MEDIA, "sounds": list(filter(names_a_sound, page))}
    return show(request, course, "writing/images", context)


def _added(course: Course, file: object) -> str:
    if not isinstance(file, UploadedFile):
        raise Refused(gettext("Choose an image or a recording first."))
    return add_image(course, file.name or "", file.read())
