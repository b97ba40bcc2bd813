"""`{{ record.time|moment }}`: seconds since 1970, as the school's clocks showed them."""

from datetime import datetime

from django import template
from django.utils import dateformat, timezone

register = template.Library()


def at_school(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, timezone.get_default_timezone())


@register.filter
def moment(seconds: float | None) -> str:
    """Such as “Mon 4 Jan, 09:00”, with the year if it is another."""
    if seconds is None:
        return ""
    local = at_school(seconds)
    return dateformat.format(local, "D j M, H:i" if local.year == timezone.localdate().year else "D j M Y, H:i")
