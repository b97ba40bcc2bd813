from typing import Any

from django import template

from server.accounts.models import User
from server.integrations.lms.services.standing import classes_in_trouble

register = template.Library()


@register.inclusion_tag("services/alerts.html")
def lms_alerts(user: User) -> dict[str, Any]:
    return {"classes": classes_in_trouble(user)}
