"""The alerts on a tutor's first page: students at risk, and grades that do not reach the LMS."""

import time
from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone

from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.reports.needs import ClassNeeds
from server.insights.warning.at_risk import class_forecasts, explained, most_at_risk
from server.integrations.lms.services.status import classes_in_trouble
from server.traces.models import MissingPeriod

_SHOWN = 4
_TOLD_FOR = timedelta(days=60)
_COUNTS = ("waiting", "earlier", "too_new", "idle", "judged")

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


@register.inclusion_tag("pages/missing_periods.html")
def missing_periods() -> dict[str, Any]:
    return {"periods": MissingPeriod.objects.filter(ended__gt=timezone.now() - _TOLD_FOR).order_by("began")}


@register.inclusion_tag("services/alerts.html")
def lms_alerts(user: User) -> dict[str, Any]:
    return {"classes": classes_in_trouble(user)}
