"""Why the server declined to make or change an account, in the student's language."""

from notions.language import _


def declined_words(reason: str) -> str:
    words = {
        "class_code": _("No class has that code. Check it, or ask your teacher."),
        "full": _("That class is full. Ask your teacher."),
        "name": _("That name is too long, or has a sign that cannot be used."),
        "pairing_code": _("That pairing code is wrong, used or too old. Get a new one in your browser."),
        "reset_code": _("That code is not for that username, or is used or too old. Ask your teacher."),
        "taken": _("That username is taken. Choose another or, if it is yours, give its password."),
        "username": _("Choose a short username, made of letters and digits."),
        "weak_password": _("That password is too easy to guess. Use 8 characters or more, and not a common word."),
        "wrong_password": _("That is not your password."),
    }
    return words[reason]
