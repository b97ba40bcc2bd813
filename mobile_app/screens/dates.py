"""Times in a student's words. Without a zone, they go by the device's."""

from datetime import datetime, tzinfo

from notions.language import N_, _, ngettext

WEEKDAYS = N_("Monday"), N_("Tuesday"), N_("Wednesday"), N_("Thursday"), N_("Friday"), N_("Saturday"), N_("Sunday")


def when(time: float, now: float, zone: tzinfo | None = None) -> str:
    """Of a time to come."""
    moment, days = datetime.fromtimestamp(time, zone), _days_between(now, time, zone)
    hour = f"{moment:%H:%M}"
    if days < 2:
        return (_("tomorrow at {time}") if days == 1 else _("today at {time}")).format(time=hour)
    if days < len(WEEKDAYS):
        return _("on {weekday} at {time}").format(weekday=_(WEEKDAYS[moment.weekday()]), time=hour)
    return ngettext("in {count} day", "in {count} days", days).format(count=days)


def how_long_ago(time: float, now: float, zone: tzinfo | None = None) -> str:
    days = _days_between(time, now, zone)
    if days < 2:
        return _("Yesterday") if days == 1 else _("Today")
    if days < 14:
        return ngettext("{count} day ago", "{count} days ago", days).format(count=days)
    if days < 70:
        return weeks_ago(days // 7)
    return ngettext("{count} month ago", "{count} months ago", days // 30).format(count=days // 30)


def weeks_ago(count: int) -> str:
    return ngettext("{count} week ago", "{count} weeks ago", count).format(count=count) if count else _("This week")


def _days_between(earlier: float, later: float, zone: tzinfo | None) -> int:
    return (datetime.fromtimestamp(later, zone).date() - datetime.fromtimestamp(earlier, zone).date()).days
