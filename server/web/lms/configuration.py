"""What a platform fetches to learn about Cinq."""

from django.http import HttpRequest, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from pylti1p3.registration import Registration

from server.integrations.lms.keys import tool_key

_SCOPES = [
    "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly",
    "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly",
    "https://purl.imsglobal.org/spec/lti-ags/scope/score",
    "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly",
]
_CANVAS_PLACEMENTS = {
    "course_navigation": "LtiResourceLinkRequest",
    "link_selection": "LtiDeepLinkingRequest",
    "assignment_selection": "LtiDeepLinkingRequest",
}


def tool_urls(request: HttpRequest) -> dict[str, str]:
    return {name: request.build_absolute_uri(reverse(f"lms:{name}")) for name in ("login", "launch", "keys", "canvas")}


def launch_url(request: HttpRequest) -> str:
    return tool_urls(request)["launch"]


@require_safe
def key_set(_request: HttpRequest) -> JsonResponse:
    return JsonResponse({"keys": [Registration.get_jwk(tool_key().public)]})


@require_safe
def for_canvas(request: HttpRequest) -> JsonResponse:
    """A developer key's settings. At the privacy level `name_only`, Canvas sends no e-mail address."""
    urls = tool_urls(request)
    placements = [
        {"placement": name, "message_type": message, "target_link_uri": urls["launch"]}
        for name, message in _CANVAS_PLACEMENTS.items()
    ]
    canvas = {
        "platform": "canvas.instructure.com",
        "domain": request.get_host(),
        "privacy_level": "name_only",
        "settings": {"text": "Cinq", "selection_width": 800, "selection_height": 640, "placements": placements},
    }
    return JsonResponse(
        {
            "title": "Cinq",
            "description": "Short quizzes, lessons and tests.",
            "oidc_initiation_url": urls["login"],
            "target_link_uri": urls["launch"],
            "public_jwk_url": urls["keys"],
            "scopes": _SCOPES,
            "extensions": [canvas],
        }
    )
