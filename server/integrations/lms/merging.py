"""Making one account of two, for a student who had a password before they came from the LMS."""

from django.db import transaction
from django.db.models import F

from notions.errors import Refused
from server.accounts import journal
from server.accounts.models import Origin, Role, User
from server.classes.enrolment import remember_courses
from server.integrations.incoming import counting
from server.traces import log


@transaction.atomic
def merge(from_lms: User, kept: User) -> None:
    """`kept` gets the other's work, classes and launches. Only an admin can know that the two are one child."""
    list(User.objects.select_for_update().filter(pk__in=[from_lms.pk, kept.pk]).order_by("pk"))
    check(from_lms, kept)
    _move_work(from_lms, kept)
    from_lms.lms_scores.update(student=kept)
    if from_lms.outside_actors.update(student=kept):
        counting.ask([kept.pk])
    from_lms.identities.update(user=kept, former_id=from_lms.public_id)
    from_lms.provider_links.exclude(issuer__in=kept.provider_links.values("issuer")).update(user=kept)
    from_lms.extra_times.exclude(assignment__in=kept.extra_times.values("assignment")).update(student=kept)
    from_lms.refused_records.exclude(fingerprint__in=kept.refused_records.values("fingerprint")).update(student=kept)
    from_lms.reopenings.exclude(assignment__in=kept.reopenings.values("assignment")).update(student=kept)
    from_lms.stays.exclude(left=None, school_class__in=kept.classes.all()).update(student=kept)
    kept.classes.add(*from_lms.classes.all())
    kept.chosen_for.add(*from_lms.chosen_for.all())
    for past in from_lms.past_courses.all():
        if not kept.past_courses.filter(course=past.course, until__gte=past.until or 0).exists():
            remember_courses([kept], [past.course], past.until)
    kept.created = min(kept.created, from_lms.created)  # expiry passes over an account that is too new
    kept.last_login = kept.last_login or from_lms.last_login  # a card is only for one who has never signed in
    kept.save(update_fields=["created", "last_login"])
    journal.call_by(from_lms.username, kept.username)
    journal.call_by(from_lms.name, kept.name)
    from_lms.delete()


def check(from_lms: User, kept: User) -> None:
    if from_lms.role != Role.STUDENT or not from_lms.identities.filter(former_id=None).exists():
        raise Refused(f"“{from_lms.username}” is not a student’s account that an LMS made.")
    if (kept.role, kept.origin) != (Role.STUDENT, Origin.PERSON):
        raise Refused(f"“{kept.username}” is not a student who signs in.")
    if kept.identities.exists():
        raise Refused(f"“{kept.username}” already belongs to someone in an LMS.")
    if from_lms.devices.exists():
        raise Refused("A phone is signed in to this account. Let it sync, sign out their devices, then merge.")
    if from_lms.openings.filter(running_test=True).exists():
        raise Refused("They are in the middle of a test. Merge the accounts once it is over.")


def _move_work(from_lms: User, kept: User) -> None:
    # If a restore has undone a merge, the kept account's phones have sent back what that merge gave them.
    if from_lms.records.filter(uid__in=kept.records.values("uid")).delete()[0]:
        from_lms.openings.all().delete()  # each finds its answers by their place in the log
    last = log.last_number(kept.pk)  # the moved records come after every phone's cursor
    from_lms.records.update(student=kept, number=F("number") + last)
    from_lms.openings.update(student=kept, number=F("number") + last, basis="", learner=b"")
    from_lms.imported_as.update(student=kept, after=F("after") + last)
