"""A draft's images: shown, and added."""

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from server.courses.models import Course
from server.courses.parts import Parts
from server.pages.roles import PageRequest
from server.studio.access import studio_page

# By content and never by name, so that no file can be made to open as a page.
_IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}


@studio_page
def media(request: PageRequest, course: Course) -> HttpResponseBase:
    digest = course.media.get(request.GET.get("name", ""))
    if not digest:
        raise Http404
    response = get_conditional_response(request, etag=f'"{digest}"')
    if response is None:
        data = Parts(course.slug).read(digest)
        kind = next((kind for start, kind in _IMAGE_TYPES.items() if data.startswith(start)), None)
        response = HttpResponse(data, content_type=kind or "application/octet-stream")
    response["ETag"], response["Cache-Control"] = f'"{digest}"', "private, no-cache"
    return response
