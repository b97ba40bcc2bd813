"""Commands for accounts."""

import click

from notions.errors import Refused
from server.run.cli.command import Outcome, reporting

_ask_password = click.option("--ask-password", is_flag=True, help="Ask for a password instead of making one.")


@reporting("add-user")
@click.argument("username")
@click.option(
    "--role", type=click.Choice(["student", "expert", "tutor", "admin"]), default="student", show_default=True
)
@click.option("--name", default="", help="As shown to others. By default, the username.")
@click.option("--class", "classes", multiple=True, help="A class for a student or tutor to join.")
@click.option("--course", "courses", multiple=True, help="A course that an expert edits, or a tutor may give.")
@click.option("--email", default="", help="For a member of staff who forgets their password.")
@_ask_password
def add_user(
    username: str,
    role: str,
    name: str,
    classes: tuple[str, ...],
    courses: tuple[str, ...],
    email: str,
    ask_password: bool,
) -> Outcome:
    """Make an account, and print its password."""
    from django.db import transaction

    from server.accounts import people
    from server.accounts.models import Role
    from server.classes import enrolment
    from server.courses.drafts import find_course

    if courses and role not in (Role.EXPERT, Role.TUTOR):
        raise Refused("--course is for content experts and tutors. Students get their courses from a --class.")
    password = _password(ask_password)
    with transaction.atomic():
        user = people.add_user(username, Role(role), password, name, email=email)
        (user.tutored_courses if role == Role.TUTOR else user.edited_courses).add(*map(find_course, courses))
        for school_class in classes:
            enrolment.enrol(enrolment.find_class(school_class), user)
    return _sign_in(user.username, None if ask_password else password)


@reporting("reset-password")
@click.argument("username")
@_ask_password
def reset_password(username: str, ask_password: bool) -> Outcome:
    """Give an account a new password, and sign out its devices."""
    from server.accounts import people

    user, password = people.find_user(username), _password(ask_password)
    people.change_password(user, password)
    return _sign_in(user.username, None if ask_password else password)


@reporting("reset-code")
@click.argument("username")
def reset_code(username: str) -> Outcome:
    """Print a code with which a student chooses a new password, once."""
    from server.accounts.people import find_user
    from server.accounts.reset_codes import LIFETIME, issue_code

    student = find_user(username)
    code = issue_code(student)
    return {"username": student.username, "reset_code": code}, f"{code} works once, for {LIFETIME.days} days."


def _password(ask: bool) -> str:
    from server.accounts.passwords import new_password

    return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)) if ask else new_password()


def _sign_in(username: str, password: str | None) -> Outcome:
    return {"username": username, "password": password}, f"Username: {username}\nPassword: {password or '(as typed)'}"
