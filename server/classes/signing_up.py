"""A class's join code, and signing up or joining with it."""

from django.contrib.auth import authenticate
from django.db import transaction
from django.http import HttpRequest

from server.accounts.models import Role, User
from server.accounts.passwords import random_groups
from server.accounts.people import Declined, add_user, find_or_none
from server.accounts.throttling import MOMENT, Allowance, Guess, address_of, at_address
from server.classes.enrolment import enrol
from server.classes.models import SchoolClass

LARGEST_CLASS = 500  # so that a code which gets out cannot fill the server with accounts
_MOST_FOR_AN_ADDRESS, _MOST_FOR_A_STUDENT = 60, 10  # wrong codes in a `MOMENT`


def renew_code(school_class: SchoolClass) -> str:
    """Opens the class to joining. Any earlier code stops working."""
    school_class.join_code = code = random_groups(2).upper()
    school_class.save(update_fields=["join_code"])
    return code


def withdraw_code(school_class: SchoolClass) -> None:
    school_class.join_code = None
    school_class.save(update_fields=["join_code"])


def class_with(typed: str) -> SchoolClass | None:
    """The class with this join code, ignoring case, spaces and dashes."""
    letters = "".join(filter(str.isalnum, typed.upper()))
    return SchoolClass.objects.current().filter(join_code=f"{letters[:4]}-{letters[4:]}").first()


def sign_up(
    request: HttpRequest, code: str, username: str, password: str, name: str, known: str = ""
) -> tuple[User, SchoolClass]:
    """Makes an account in the class. An existing student's password joins that account, so a retry is safe."""
    school_class = _class_with(code, *at_address("class code", address_of(request), _MOST_FOR_AN_ADDRESS))
    student = None
    if find_or_none(username):
        student = authenticate(request, username=username, password=password, known=known)
        if student is None or student.role != Role.STUDENT:
            raise Declined("taken", "That username is taken. Choose another or, if it is yours, give its password.")
    _check_room(school_class, student)  # before a password is hashed for nothing
    with transaction.atomic():
        student = student or add_user(username, Role.STUDENT, password, name)
        _admit(school_class, student)
    return student, school_class


def join_class(request: HttpRequest, code: str, student: User) -> SchoolClass:
    """A student who is signed in has a count of their own, which no stranger can use up."""
    school_class = _class_with(code, Allowance("class code", student.username, _MOST_FOR_A_STUDENT, MOMENT))
    _admit(school_class, student)
    return school_class


def _class_with(code: str, *allowances: Allowance) -> SchoolClass:
    guess = Guess(*allowances)
    if not (school_class := class_with(code)):
        raise Declined("class_code", "No class has that code. Check it, or ask your teacher whether it has changed.")
    guess.was_right()
    return school_class


@transaction.atomic
def _admit(school_class: SchoolClass, student: User) -> None:
    SchoolClass.objects.select_for_update().get(pk=school_class.pk)
    _check_room(school_class, student)
    enrol(school_class, student)


def _check_room(school_class: SchoolClass, student: User | None) -> None:
    if school_class.students.exclude(pk__in=[student.pk] if student else []).count() >= LARGEST_CLASS:
        raise Declined("full", "That class is full. Ask your teacher.")
