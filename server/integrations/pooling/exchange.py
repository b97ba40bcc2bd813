"""What a shared course's owner and its subscribers say to each other about calibration, as plain JSON."""

from django.db import transaction

from notions.course.release import digest_of
from notions.plain import to_json
from server.courses.models import Course
from server.integrations.pooling import pool
from server.integrations.pooling.budget import Budget
from server.integrations.pooling.messages import OfferedPriors, Plain, SentTotals, checked
from server.integrations.pooling.models import Contribution
from server.releases.models import SharedDifficulties


def priors_to_offer(course: Course) -> Plain | None:
    """Made from noisy totals alone. The school's own fits never leave it."""
    return OfferedPriors(format=1, shifts=shifts).model_dump() if (shifts := pool.pooled(course)) else None


def take_priors(course: Course, plain: Plain) -> None:
    """They go into a first release and the next refit. Otherwise they wait to be published."""
    shifts = checked(OfferedPriors, plain).shifts
    SharedDifficulties.objects.update_or_create(course=course, defaults={"shifts": shifts, "pooled_here": False})


def totals_to_send(course: Course) -> Plain | None:
    """The same ones until `note_sent`. Their noise was drawn once, so sending them again spends nothing."""
    if not (choice := Contribution.objects.filter(course=course, on=True).first()):
        return None
    unsent = [each for each in Budget().spent_on(course.slug) if each.totals not in choice.sent]
    return unsent[0].read().model_dump(mode="json") if unsent else None


def note_sent(course: Course, plain: Plain) -> None:
    totals = checked(SentTotals, plain)
    digests = {each.totals for each in Budget().spent_on(course.slug) if each.read() == totals}
    with transaction.atomic():
        for choice in Contribution.objects.select_for_update().filter(course=course):
            choice.sent = sorted({*choice.sent, *digests})
            choice.save(update_fields=["sent"])


def take_totals(course: Course, sender: str, plain: Plain) -> None:
    body = to_json(checked(SentTotals, plain).model_dump(mode="json"))
    _, is_new = course.received_totals.get_or_create(
        sender=sender, digest=digest_of(body.encode()), defaults={"body": body}
    )
    if is_new:
        theirs = course.received_totals.filter(sender=sender)
        theirs.filter(pk__in=theirs.order_by("-pk").values("pk")[pool.MOST_KEPT :]).delete()
        pool.renew(course)


def forget_sender(course: Course, sender: str) -> None:
    if course.received_totals.filter(sender=sender).delete()[0]:
        pool.renew(course)
