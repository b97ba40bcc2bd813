"""Counts the devices that cannot run the web app. Anyone may report one, so the table and its writes are bounded."""

from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from server.accounts.throttling import Allowance, Guess
from server.insights.usage.models import DeviceTrouble

KEPT = timedelta(days=30)
MOST_DEVICES = 5000
MOST_CHANGES = 600  # in one window of `throttling`, from everyone together, so that no address need be noted
_FRESH = timedelta(days=1)


def note(device: str, reason: str) -> None:
    """With no reason, the device works now. Raises `Throttled`."""
    now, own = timezone.now(), DeviceTrouble.objects.filter(pk=device)
    is_news = not own.filter(reason=reason, reported__gt=now - _FRESH).exists() if reason else own.exists()
    if not is_news:
        return
    Guess(Allowance("device trouble", "", MOST_CHANGES))
    if not reason:
        own.delete()
        return
    DeviceTrouble.objects.update_or_create(pk=device, defaults={"reason": reason, "reported": now})
    DeviceTrouble.objects.filter(
        pk__in=DeviceTrouble.objects.order_by("-reported").values("pk")[MOST_DEVICES:]
    ).delete()


def devices_by_reason() -> list[tuple[str, int]]:
    """In words, the commonest first."""
    counts = DeviceTrouble.objects.filter(reported__gt=timezone.now() - KEPT).values_list("reason")
    ranked = counts.annotate(devices=Count("pk")).order_by("-devices", "reason")
    return [(DeviceTrouble.Reason(reason).label, devices) for reason, devices in ranked]


def prune() -> None:
    DeviceTrouble.objects.filter(reported__lte=timezone.now() - KEPT).delete()
