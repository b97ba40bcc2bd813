"""The code with which a student joins a class."""

import secrets

from server.classes.models import SchoolClass

_UNMISTAKABLE = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
_LENGTH = 8  # about 40 bits


def renew(school_class: SchoolClass) -> str:
    """Opens the class to joining. Any earlier code stops working."""
    school_class.join_code = code = _grouped("".join(secrets.choice(_UNMISTAKABLE) for _ in range(_LENGTH)))
    school_class.save(update_fields=["join_code"])
    return code


def close(school_class: SchoolClass) -> None:
    school_class.join_code = None
    school_class.save(update_fields=["join_code"])


def class_with(typed: str) -> SchoolClass | None:
    """Whatever the case, spaces and dashes."""
    letters = "".join(filter(str.isalnum, typed.upper()))
    return SchoolClass.objects.current().filter(join_code=_grouped(letters)).first()


def _grouped(letters: str) -> str:
    return f"{letters[:4]}-{letters[4:]}"
