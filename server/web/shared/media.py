"""Sending one of a course's images or recordings to a browser."""

import re

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from notions.formats.media import content_type
from server.courses.parts import Parts

_RANGE = re.compile(r"bytes=(\d{1,12})-(\d{0,12})")


def media_response(request: HttpRequest, course: str, digest: str) -> HttpResponseBase:
    etag = f'"{digest}"'
    response = get_conditional_response(request, etag=etag) or file_response(request, Parts(course).read(digest), etag)
    response["ETag"], response["Cache-Control"] = etag, "private, no-cache"
    return response


def file_response(request: HttpRequest, data: bytes, etag: str = "") -> HttpResponse:
    """Or the part that is asked for: Safari plays nothing, and no browser seeks, without that."""
    response = HttpResponse(data, content_type=content_type(data), headers={"Accept-Ranges": "bytes"})
    if (wanted := _RANGE.fullmatch(request.headers.get("Range", ""))) and request.headers.get("If-Range", etag) == etag:
        first, last = int(wanted[1]), min(int(wanted[2] or len(data)), len(data) - 1)
        response.content = data[first : last + 1]
        response.status_code, sent = (206, f"{first}-{last}") if first <= last else (416, "*")
        response["Content-Range"] = f"bytes {sent}/{len(data)}"
    return response
