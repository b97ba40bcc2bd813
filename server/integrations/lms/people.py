"""The accounts of people who come from an LMS. They go by issuer and user id, never by name or e-mail."""

import json
import re
import secrets
import uuid
from collections.abc import Iterable
from itertools import count

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from mobile_app.screens.words import SWITCHED_OFF
from notions.errors import Refused
from notions.language import _
from server.accounts import ledger
from server.accounts.models import Role, User
from server.accounts.namesakes import namesakes_of
from server.accounts.people import rename
from server.accounts.student_ids import id_from_lms
from server.classes.enrolment import enrol, take_out
from server.classes.models import SchoolClass
from server.integrations.lms.models import Identity, Platform, Readmission

# Roles in the course alone: Canvas also sends institution/person#Instructor for anyone who teaches anywhere.
_IN_THE_COURSE = re.compile(r"http://purl\.imsglobal\.org/vocab/lis/v2/membership[#/](\w+)(?:#\w+)?|(\w+)")


class Barred(Refused):
    """The school has erased or deactivated this person, or given their account another role."""


def role_of(roles: Iterable[str]) -> Role | None:
    """None for an observer, a parent, or an administrator who is not in the course."""
    held = {found[1] or found[2] for found in map(_IN_THE_COURSE.fullmatch, roles) if found}
    if held & {"Instructor", "TeachingAssistant"}:
        return Role.TUTOR
    return Role.STUDENT if "Learner" in held else None


def is_test_user(roles: Iterable[str]) -> bool:
    """A teacher in Canvas's Student View."""
    return any(role.endswith("#TestUser") for role in roles)


def may_have_an_account(platform: Platform, subject: str, name: str) -> bool:
    """Whether this student is new from the LMS, and the school has one of that name who did not come from it."""
    is_known = Identity.objects.filter(issuer=platform.issuer, subject=subject, role=Role.STUDENT).exists()
    return not is_known and bool(name) and namesakes_of(clean_name(name)).filter(identities=None).exists()


@transaction.atomic
def adopt(platform: Platform, subject: str, student: User) -> None:
    """Ties an account that the school already has to a student of the LMS."""
    if student.identities.exists() or ledger.is_erased(mark := _mark(platform.issuer, subject)):
        raise Barred(_("That account cannot be used from here. Ask your teacher."))
    who = {"issuer": platform.issuer, "subject": subject, "role": Role.STUDENT}
    Identity.objects.get_or_create(
        **who, defaults={"user": student, "platform": platform, "mark": mark, "former_id": id_from_lms(mark)}
    )


def account_for(platform: Platform, subject: str, role: Role, name: str = "") -> User:
    """The person's account for this role, made if there is none. Raises `Barred`."""
    known = list(Identity.objects.filter(issuer=platform.issuer, subject=subject).select_related("user"))
    if not all(each.user.is_active for each in known):
        raise Barred(_(SWITCHED_OFF))
    identity = next((each for each in known if each.role == role), None) or _new_identity(platform, subject, role, name)
    if identity.user.role != role:
        raise Barred(_("Your Cinq account has another role now. Sign in to Cinq with your password."))
    if identity.platform_id != platform.pk:
        Identity.objects.filter(pk=identity.pk).update(platform=platform)
    if (name := clean_name(name)) and name != identity.user.name:
        rename(identity.user, name)
    return identity.user


def seat(school_class: SchoolClass, user: User) -> None:
    """Enrols the user and removes their account in the other role, so a teacher made a student stops tutoring."""
    for identity in user.identities.all():
        same = school_class.members.filter(identities__issuer=identity.issuer, identities__subject=identity.subject)
        if others := list(same.exclude(pk=user.pk)):
            take_out(school_class, *others)
            # One that only a roster made, and that nobody has ever used.
            User.objects.filter(
                pk__in=[each.pk for each in others], role=Role.STUDENT, last_login=None, records=None, classes=None
            ).delete()
    enrol(school_class, user)


def readmit(platform: Platform, subject: str) -> None:
    mark = _mark(platform.issuer, subject)
    if not ledger.is_erased(mark):
        raise Refused(f"No erased student had the user id “{subject}” in {platform.name}.")
    Readmission.objects.get_or_create(mark=mark)


def clean_name(text: str) -> str:
    """A name or title from the LMS, made fit to keep."""
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", text).split())[:150].strip()


def _mark(issuer: str, subject: str) -> uuid.UUID:
    """The id that stands for this person on the list of the erased. That list only grows, so readmission changes it."""
    marks = (uuid.uuid5(uuid.NAMESPACE_URL, json.dumps([issuer, subject, attempt])) for attempt in count())
    return next(mark for mark in marks if not Readmission.objects.filter(mark=mark).exists())


def _new_identity(platform: Platform, subject: str, role: Role, name: str) -> Identity:
    mark = _mark(platform.issuer, subject)
    if ledger.is_erased(mark):
        words = _("Your Cinq account was erased. To start again, give your school this user id: {id}")
        raise Barred(words.format(id=subject))
    username = f"{slugify(name)[:30].strip('-') or 'lms'}-{secrets.token_hex(4)}"
    user = User(username=username, name=clean_name(name) or username, role=role)
    user.set_unusable_password()
    if role == Role.STUDENT:
        user.public_id = id_from_lms(mark)
    who = {"issuer": platform.issuer, "subject": subject, "role": role}
    try:
        with transaction.atomic():
            user.save()
            return Identity.objects.create(**who, user=user, platform=platform, mark=mark)
    except IntegrityError:  # a roster, or a second tab, made it at the same moment
        return Identity.objects.get(**who)
