"""What a shared course's owner and its subscribers say to each other about calibration, as plain JSON."""

from typing import Any

from server.courses.models import Course

Plain = dict[str, Any]


def priors_to_offer(course: Course) -> Plain | None:
    return None


def take_priors(course: Course, plain: Plain) -> None:
    pass


def totals_to_send(course: Course) -> Plain | None:
    return None


def note_sent(course: Course, plain: Plain) -> None:
    pass


def take_totals(course: Course, sender: str, plain: Plain) -> None:
    pass


def forget_sender(course: Course, sender: str) -> None:
    pass
