"""Which release of each course a phone holds, as it last said."""

import json
from collections import Counter
from collections.abc import Mapping

from django.db.models import Count

from server.accounts.models import Device, Role, User
from server.courses.models import Course

UNSAID = "unsaid"  # it has not synced since it signed in, or its app is too old to say
LACKING = "lacking"  # it has not downloaded the course


def note_held(device: int, known: str, releases: Mapping[str, str] | None) -> None:
    """Stores the releases that a phone says it holds, unless they equal `known`, which its row has already."""
    if releases is not None and (held := json.dumps(releases, sort_keys=True)) != known:
        Device.objects.filter(pk=device).update(releases=held)


def phones_by_release(course: Course) -> Counter[str]:
    """Counts phones by release digest, `UNSAID` or `LACKING`. A shared phone counts once for each student."""
    phones, counts = Device.objects.filter(user__is_active=True, user__role=Role.STUDENT), Counter[str]()
    if not course.open:
        phones = phones.filter(user__in=User.objects.filter(classes__courses=course, classes__archived=False))
    for held, count in phones.values_list("releases").annotate(Count("pk")):
        counts[json.loads(held).get(course.slug, LACKING) if held else UNSAID] += count
    return counts
