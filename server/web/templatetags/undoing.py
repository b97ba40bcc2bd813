"""The button beside the message of a step that can be undone."""

from typing import Any

from django import template
from django.http import HttpRequest

from server.web.shared.journal import UNDO

register = template.Library()


@register.simple_tag
def step_to_undo(request: HttpRequest) -> Any:
    return request.session.pop(UNDO, None)
