"""Which night a scheduled job belongs to."""

from datetime import date, datetime, timedelta

from django.utils import timezone

_NIGHT_BEGINS = timedelta(hours=2)  # after midnight


def night_of(moment: datetime) -> date:
    """The date of the last night to have begun."""
    return (timezone.localtime(moment) - _NIGHT_BEGINS).date()
