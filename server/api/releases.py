import re
from typing import Annotated

from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from ninja import Path, Router
from ninja.errors import HttpError

from server.api.accounts import DeviceRequest, Problem
from server.courses.models import SLUG, Course
from server.courses.parts import Parts

router = Router(tags=["releases"])

_BINARY = "application/octet-stream"
_BYTES = {
    "responses": {
        200: {"description": "The part.", "content": {_BINARY: {}}},
        206: {"description": "The bytes that `Range` asks for.", "content": {_BINARY: {}}},
        304: {"description": "`If-None-Match` names this part."},
        412: {"description": "`If-Match` names another part."},
        416: {"description": "`Range` starts past the end."},
    }
}
_RANGE = re.compile("bytes=([0-9]{1,18})-([0-9]{0,18})")


@router.get("/courses/{course}/parts/{digest}", response={401: Problem, 404: Problem}, openapi_extra=_BYTES)
def part(
    request: DeviceRequest,
    course: Annotated[str, Path(pattern=f"^{SLUG}$")],
    digest: Annotated[str, Path(pattern="^[0-9a-f]{64}$")],
) -> HttpResponse:
    """A manifest, or a part that one names. Its SHA-256 is `digest`, so it never changes."""
    name = Parts(course).name(digest)
    if not (Course.objects.visible_to(request.auth.user).filter(slug=course).exists() and default_storage.exists(name)):
        raise HttpError(404, "None of your courses has that part.")
    tag = f'"{digest}"'
    response = get_conditional_response(request, etag=tag) or _bytes_of(name, _asked_range(request, tag))
    if response.status_code < 400:
        response["ETag"], response["Accept-Ranges"] = tag, "bytes"
        response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response


def _asked_range(request: HttpRequest, tag: str) -> slice | None:
    """One range with a start. HTTP lets a server answer any other with the whole."""
    asked = _RANGE.fullmatch(request.headers.get("Range", ""))
    if not asked or request.headers.get("If-Range", tag) != tag:
        return None
    return slice(int(asked[1]), int(asked[2]) + 1 if asked[2] else None)


def _bytes_of(name: str, asked: slice | None) -> HttpResponse:
    """In one piece, or a slow phone would hold a thread for as long as it takes to read."""
    size = default_storage.size(name)
    span = range(size)[asked or slice(None)]
    if asked and not span:
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    with default_storage.open(name) as file:
        file.seek(span.start)
        response = HttpResponse(file.read(len(span)), _BINARY, headers={"Content-Length": len(span)})
    if asked:
        response.status_code, response["Content-Range"] = 206, f"bytes {span[0]}-{span[-1]}/{size}"
    return response
