"""Makes a class follow its LMS course. Adding is quick, and taking out is careful."""

import time
from contextlib import suppress

from django.db import transaction

from server.accounts.models import Role, User
from server.classes.enrolment import take_out
from server.classes.models import SchoolClass
from server.integrations.lms.models import Platform
from server.integrations.lms.people import Barred, account_for, is_test_user, may_have_an_account, role_of, seat
from server.integrations.lms.services.members import Member, members_of
from server.integrations.lms.services.models import Roster

EVERY = 3600.0  # seconds
_FEW = 2  # may go missing at once, or else
_SHARE = 0.25  # of the class


def follow(roster: Roster, school_class: SchoolClass) -> None:
    """Raises `Trouble`, and has then changed nothing."""
    platform = roster.context.platform
    held = school_class.members.filter(identities__issuer=platform.issuer)
    before = dict(held.values_list("identities__subject", "pk"))  # first: whoever launches meanwhile is not missing
    members = members_of(roster.context)
    roles = _roles(members)
    # Moodle launches a non-editing teacher as an instructor, but lists them as a learner. So the launch decides.
    teachers = held.filter(role=Role.TUTOR, last_login__isnull=False).values_list("identities__subject", flat=True)
    roles |= dict.fromkeys(roles.keys() & set(teachers), Role.TUTOR)
    for subject, name in {each.user_id: each.full_name for each in members if each.user_id in roles}.items():
        _admit(platform, school_class, subject, roles[subject], name)
    listed = {each.user_id for each in members}
    ended = [pk for subject, pk in before.items() if subject in listed and subject not in roles]
    missing = [pk for subject, pk in before.items() if subject not in listed]
    roster.start_afresh(due=time.time() + EVERY)
    if Role.STUDENT not in roles.values() and held.filter(role=Role.STUDENT).exists():
        roster.trouble, ended, missing = "The LMS lists no student in this course, so nobody was taken out.", [], []
    elif len(missing) > max(_FEW, _SHARE * len(before)):
        roster.trouble = (
            f"The LMS no longer lists {len(missing)} people of this class. Its list may have been cut short, so they "
            "stay. If they have left, take them out under Students."
        )
        missing = []
    # Someone can slip between two pages while the course changes, so one absence is not enough.
    take_out(school_class, *User.objects.filter(pk__in=[*ended, *set(missing) & set(roster.missing)]))
    roster.refused, roster.read, roster.missing = bool(roster.trouble), time.time(), missing


def _roles(members: list[Member]) -> dict[str, Role]:
    """Of the active students and teachers. Someone may be listed once for each enrolment."""
    held: dict[str, list[str]] = {}
    for member in filter(lambda each: each.is_active and not is_test_user(each.roles), members):
        held.setdefault(member.user_id, []).extend(member.roles)
    return {subject: role for subject, roles in held.items() if (role := role_of(roles))}


def _admit(platform: Platform, school_class: SchoolClass, subject: str, role: Role, name: str) -> None:
    """One person to a commit, so that syncs go on."""
    if role == Role.STUDENT and may_have_an_account(platform, subject, name):
        return  # their first launch asks them
    with suppress(Barred), transaction.atomic():
        seat(school_class, account_for(platform, subject, role, name))
