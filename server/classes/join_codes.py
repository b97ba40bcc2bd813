"""The code with which a student joins a class."""

from server.accounts.passwords import random_groups
from server.classes.models import SchoolClass


def renew(school_class: SchoolClass) -> str:
    """Opens the class to joining. Any earlier code stops working."""
    school_class.join_code = code = random_groups(2).upper()
    school_class.save(update_fields=["join_code"])
    return code


def close(school_class: SchoolClass) -> None:
    school_class.join_code = None
    school_class.save(update_fields=["join_code"])


def class_with(typed: str) -> SchoolClass | None:
    """The class with this join code, ignoring case, spaces and dashes."""
    letters = "".join(filter(str.isalnum, typed.upper()))
    return SchoolClass.objects.current().filter(join_code=f"{letters[:4]}-{letters[4:]}").first()
