"""Slows down the guessing of a secret. Failures are counted in the database, so that every process sees them."""

import ipaddress
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from notions.errors import Refused
from notions.language import ngettext
from server.accounts.models import Failure

WINDOW = timedelta(minutes=10)
MOMENT = timedelta(seconds=20)  # the window of whatever a school shares, so that it is never shut out for long
_MOST_FOR_THE_SCHOOL = 400  # in a `MOMENT`, however many addresses the guesser has
_SHARED = 40  # characters of a key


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
    """The `most` failures in any `window` for one subject, such as an account or an address."""

    kind: str
    subject: str
    most: int
    window: timedelta = WINDOW
    pause: timedelta = WINDOW  # past the `most`, a try is still allowed this long after the last
    lane: str = ""  # a subject's lanes are counted apart, and restored together

    @property
    def key(self) -> str:
        """Hashed, since people sometimes type their password in the username field."""
        return self._hashed(self.subject)[:_SHARED] + self._hashed(self.subject, self.lane)[_SHARED:]

    def wait(self, besides: Sequence[int] = ()) -> int:
        """Seconds until it allows another try."""
        now = timezone.now()
        failures = Failure.objects.filter(key=self.key, expires__range=(now, now + self.window)).exclude(pk__in=besides)
        ends = failures.order_by("-expires").values_list("expires", flat=True)
        for end in ends[self.most - 1 : self.most]:
            paused_until = (ends.first() or end) - self.window + self.pause
            return max(math.ceil((min(end, paused_until) - now).total_seconds()), 0)
        return 0

    def restore(self) -> None:
        Failure.objects.filter(key__startswith=self.key[:_SHARED]).delete()

    def _hashed(self, *parts: str) -> str:
        return salted_hmac(f"throttle {self.kind}", ascii(parts), algorithm="sha256").hexdigest()


def count(*allowances: Allowance) -> list[int]:
    """Adds a row to each. The expired ones go, so the table never holds more than the allowances let in."""
    now = timezone.now()
    with transaction.atomic():
        prune()
        rows = Failure.objects.bulk_create(Failure(key=each.key, expires=now + each.window) for each in allowances)
    return [row.pk for row in rows]


class Guess:
    """One try at a secret. It counts as a failure until `was_right`, so parallel tries cannot beat the limit."""

    def __init__(self, *allowances: Allowance) -> None:
        """Raises `Throttled`. A try that is turned away does not make the wait longer."""
        self._counted: list[int] = []
        self._check(allowances)  # so that a flood of them writes nothing
        self._counted = count(*allowances)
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


def of_school(kind: str) -> Allowance:
    return Allowance(f"{kind} school", "", _MOST_FOR_THE_SCHOOL, MOMENT)


def at_address(kind: str, address: str, most: int) -> tuple[Allowance, Allowance]:
    """What slows the guessing of one kind of secret, whoever's it is. It holds up no other kind."""
    return Allowance(f"{kind} address", address, most, MOMENT), of_school(kind)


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
