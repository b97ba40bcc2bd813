"""Sending one of a course's images to a browser."""

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from notions.formats.images import content_type
from server.courses.parts import Parts


def image_response(request: HttpRequest, course: str, digest: str) -> HttpResponseBase:
    response = get_conditional_response(request, etag=f'"{digest}"')
    if response is None:
        data = Parts(course).read(digest)
        response = HttpResponse(data, content_type=content_type(data))
    response["ETag"], response["Cache-Control"] = f'"{digest}"', "private, no-cache"
    return response
