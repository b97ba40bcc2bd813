"""Slows down the guessing of a secret. Failures are counted in the database, so that every process sees them."""

import ipaddress
import math
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from notions.errors import Refused
from notions.language import ngettext
from server.accounts.models import Failure

WINDOW = timedelta(minutes=10)


class Throttled(Refused):
    def __init__(self, seconds: int) -> None:
        minutes = math.ceil(seconds / 60)
        words = ngettext(
            "Too many wrong tries. Try again in {count} minute.",
            "Too many wrong tries. Try again in {count} minutes.",
            minutes,
        )
        super().__init__(words.format(count=minutes))
        self.seconds = seconds


@dataclass(frozen=True)
class Allowance:
    """The `most` failures in any `WINDOW` for one subject, such as an account or an address."""

    kind: str
    subject: str
    most: int

    @property
    def key(self) -> str:
        """The subject, hashed: people sometimes type their password in the username field."""
        return salted_hmac(f"throttle {self.kind}", ascii(self.subject), algorithm="sha256").hexdigest()

    def wait(self, besides: list[int]) -> int:
        """Seconds until it allows another try."""
        now = timezone.now()
        failures = Failure.objects.filter(key=self.key, expires__range=(now, now + WINDOW)).exclude(pk__in=besides)
        last = failures.order_by("-expires").values_list("expires", flat=True)[self.most - 1 : self.most]
        return next((math.ceil((expires - now).total_seconds()) for expires in last), 0)

    def restore(self) -> None:
        Failure.objects.filter(key=self.key).delete()


class Guess:
    """One try at a secret. It counts as a failure until `was_right`, so parallel tries cannot beat the limit."""

    def __init__(self, *allowances: Allowance) -> None:
        """Raises `Throttled`. A try that is turned away does not make the wait longer."""
        self._counted: list[int] = []
        self._check(allowances)  # so that a flood of them writes nothing
        rows = [Failure(key=each.key, expires=timezone.now() + WINDOW) for each in allowances]
        self._counted = [row.pk for row in Failure.objects.bulk_create(rows)]
        self._check(allowances)

    def was_right(self) -> None:
        self._withdraw()

    def _check(self, allowances: tuple[Allowance, ...]) -> None:
        if seconds := max(each.wait(self._counted) for each in allowances):
            self._withdraw()
            raise Throttled(seconds)

    def _withdraw(self) -> None:
        if self._counted:
            Failure.objects.filter(pk__in=self._counted).delete()


def address_of(request: HttpRequest) -> str:
    """The caller's IP address. Only the last forwarded one can be trusted; IPv6 is cut to the subscriber's /64."""
    peer: str = request.META.get("REMOTE_ADDR", "")
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.BEHIND_PROXY else ""
    try:
        address = ipaddress.ip_address(forwarded.rpartition(",")[2].strip() or peer)
    except ValueError:
        return peer
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)


def prune() -> None:
    Failure.objects.filter(expires__lt=timezone.now()).delete()
