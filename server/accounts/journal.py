"""The log of what staff did."""

import re

from server.accounts.models import StaffAction, User

_LONGEST = 1000


def note(by: User | None, words: str, **more: object) -> StaffAction:
    return StaffAction.objects.create(by=by, words=words.replace("\0", "")[:_LONGEST], **more)


def call_by(name: str, other: str) -> None:
    """The log follows a change of name, so that an erasure finds every line about the student."""
    lines = StaffAction.objects.filter(words__contains=name)
    for line in lines if name != other else ():
        line.words = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", lambda _: other, line.words)
        line.save(update_fields=["words"])
