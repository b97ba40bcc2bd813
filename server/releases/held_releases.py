"""Which release of each course a phone holds, as it last said."""

import json
from collections import Counter
from collections.abc import Mapping

from django.db.models import Count

from server.accounts.models import Device, User
from server.courses.models import Course

UNSAID = "unsaid"  # it has not synced since it signed in, or its app is too old to say
LACKING = "lacking"  # it has not downloaded the course


def note_held(device: int, known: str, releases: Mapping[str, str] | None) -> None:
    """`known` is what the device's row says. Nearly every sync repeats it, and then nothing is written."""
    if releases is not None and (held := json.dumps(releases, sort_keys=True)) != known:
        Device.objects.filter(pk=device).update(releases=held)


def phones_by_release(course: Course) -> Counter[str]:
    """By digest, or `UNSAID` or `LACKING`. A device that two students share counts for each of them."""
    phones, counts = Device.objects.filter(user__is_active=True), Counter[str]()
    if not course.open:
        phones = phones.filter(user__in=User.objects.filter(classes__courses=course, classes__archived=False))
    for held, count in phones.values_list("releases").annotate(Count("pk")):
        counts[json.loads(held).get(course.slug, LACKING) if held else UNSAID] += count
    return counts
