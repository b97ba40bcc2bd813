"""Where the web app says that it cannot start. It has no session to show, and may not even have Python running."""

from http import HTTPStatus
from typing import Literal

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import BaseModel, Field, ValidationError

from server.accounts.throttling import Throttled
from server.insights.usage import device_trouble
from server.insights.usage.models import DeviceTrouble

_LARGEST = 200  # bytes


class _Report(BaseModel):
    device: str = Field(pattern="^[A-Za-z0-9_-]{1,20}$")
    reason: DeviceTrouble.Reason | Literal[""]


@csrf_exempt
@require_POST
def trouble(request: HttpRequest) -> HttpResponse:
    if int(request.headers.get("Content-Length") or 0) > _LARGEST:
        return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A report may hold at most {_LARGEST} bytes.")
    try:
        report = _Report.model_validate_json(request.body)
        device_trouble.note(report.device, report.reason)
    except ValidationError as error:
        fault = error.errors()[0]
        return _refusal(HTTPStatus.BAD_REQUEST, f"{next(iter(fault['loc']), 'body')}: {fault['msg']}")
    except Throttled as error:
        response = _refusal(HTTPStatus.TOO_MANY_REQUESTS, "There have been too many reports. Try again later.")
        response["Retry-After"] = error.seconds
        return response
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


def _refusal(status: HTTPStatus, words: str) -> HttpResponse:
    return HttpResponse(words, content_type="text/plain", status=status)
