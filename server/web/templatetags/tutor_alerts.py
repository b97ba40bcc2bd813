"""The alerts on a tutor's first page: students at risk, and grades that do not reach the LMS."""

import time
from typing import Any

from django import template

from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.reports.needs import ClassNeeds
from server.insights.warning.at_risk import class_forecasts, explained, most_at_risk
from server.integrations.lms.services.standing import classes_in_trouble

_SHOWN = 4
_COUNTS = ("waiting", "too_new", "idle", "judged")

register = template.Library()


@register.inclusion_tag("warning/today.html")
def early_warning(classes: dict[SchoolClass, list[ClassNeeds]]) -> dict[str, Any]:
    now = time.time()
    watches = [
        class_forecasts(each, each.students, course.cards, now) for each, own in classes.items() for course in own
    ]
    return {
        "watches": watches,
        "cases": explained(most_at_risk(watches)[:_SHOWN]),
        "courses": list({watch.course: watch for watch in watches}.values()),
        **{count: sum(getattr(watch, count) for watch in watches) for count in _COUNTS},
    }


@register.inclusion_tag("services/alerts.html")
def lms_alerts(user: User) -> dict[str, Any]:
    return {"classes": classes_in_trouble(user)}
