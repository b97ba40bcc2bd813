"""What each member of staff may do."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.models import Role, User
from server.classes.models import SchoolClass
from server.courses.models import Course


@transaction.atomic
def set_standing(user: User, role: Role, *, active: bool) -> None:
    """Refuses to remove the last admin. Admins' rows are locked, so that two cannot remove each other at once."""
    if Role.STUDENT in (role, user.role):
        raise Refused(
            gettext("A student cannot become a member of staff, nor the other way round. Make a new account.")
        )
    admins = User.objects.select_for_update().filter(role=Role.ADMIN, is_active=True).order_by("pk")
    if list(admins) == [user] and not (active and role == Role.ADMIN):
        raise Refused(
            gettext("%(name)s is the only admin who can sign in. Make someone else an admin first.")
            % {"name": user.name}
        )
    user.sessions_ended += user.is_active and not active
    user.role, user.is_active = role, active
    user.save(update_fields=["role", "is_active", "sessions_ended"])


@transaction.atomic
def set_duties(user: User, courses: Iterable[Course], classes: Iterable[SchoolClass]) -> None:
    """An expert edits the courses, and a tutor may give them to classes.

    Duties of another role are kept, and count again when the role comes back. So are a tutor's archived classes.
    """
    if user.role == Role.EXPERT:
        user.edited_courses.set(courses)
    elif user.role == Role.TUTOR:
        user.tutored_courses.set(courses)
        user.classes.set([*classes, *user.classes.filter(archived=True)])


def courses_of(user: User) -> list[Course]:
    return list((user.edited_courses if user.role == Role.EXPERT else user.tutored_courses).all())
