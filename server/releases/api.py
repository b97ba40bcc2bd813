from typing import Annotated

from django.core.files.storage import default_storage
from django.http import FileResponse
from ninja import Path, Router
from ninja.errors import HttpError

from server.accounts.api import DeviceRequest, Problem
from server.courses.models import SLUG, Course
from server.courses.parts import Parts

router = Router(tags=["releases"])

_BYTES = {"responses": {200: {"description": "The part.", "content": {"application/octet-stream": {}}}}}


@router.get("/courses/{course}/parts/{digest}", response={401: Problem, 404: Problem}, openapi_extra=_BYTES)
def part(
    request: DeviceRequest,
    course: Annotated[str, Path(pattern=f"^{SLUG}$")],
    digest: Annotated[str, Path(pattern="^[0-9a-f]{64}$")],
) -> FileResponse:
    """A manifest, or a part that one names. Its SHA-256 is `digest`, so it never changes."""
    name = Parts(course).name(digest)
    if not (Course.objects.visible_to(request.auth.user).filter(slug=course).exists() and default_storage.exists(name)):
        raise HttpError(404, "None of your courses has that part.")
    response = FileResponse(default_storage.open(name), content_type="application/octet-stream")
    response.block_size = default_storage.size(name) + 1  # in one piece, or a slow phone would hold the worker
    response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response
