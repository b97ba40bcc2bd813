"""The owner's side: the totals that schools have contributed to a course, and the difficulties that follow."""

from collections import defaultdict

from django.db import transaction

from irt.fitting.calibration.pooling.noise import noise_for
from server.courses.models import Course
from server.integrations.pooling.budget import Budget
from server.integrations.pooling.cells import Cells
from server.integrations.pooling.messages import SentTotals
from server.integrations.pooling.models import Contribution
from server.integrations.pooling.terms import DELTA, EPSILON
from server.releases.models import SharedDifficulties, live_release

MOST_KEPT = 12  # of one school's totals: the latest


def is_contributed(course: Course) -> bool:
    return Contribution.objects.filter(course=course, on=True).exists()


def cells_of(course: Course) -> Cells | None:
    """None until it has a published question that can be shared."""
    cells = Cells(live.open().outline) if (live := live_release(course)) else None
    return cells if cells and cells.outline.listings else None


def pooled(course: Course) -> dict[str, float]:
    """This school's own students are in it only through their noisy totals, like any other's."""
    received = defaultdict[str, list[SentTotals]](list)
    for sender, body in course.received_totals.order_by("pk").values_list("sender", "body"):
        received[sender].append(SentTotals.model_validate_json(body))
    own = [each.read() for each in Budget().spent_on(course.slug)[-MOST_KEPT:]] if is_contributed(course) else []
    schools = [sent for sent in (own, *received.values()) if sent]
    return cells.shifts(schools, noise_for(EPSILON, DELTA)) if schools and (cells := cells_of(course)) else {}


def renew(course: Course) -> None:
    """Lets the owner gain from the pool too. What the course's own publisher has sent comes first."""
    shifts = pooled(course) if course.received_totals.exists() else {}
    with transaction.atomic():
        row = SharedDifficulties.objects.select_for_update().filter(course=course).first()
        if row.pooled_here if row else shifts:
            SharedDifficulties.objects.update_or_create(course=course, defaults={"shifts": shifts, "pooled_here": True})
