"""Keeps from a student any question that this phone cannot show in full."""

from contextlib import suppress
from dataclasses import dataclass

from mobile_app.device.study import Study
from mobile_app.kivy_app.widgets.obstacles import obstacle_to_showing
from notions.errors import Refused
from notions.learner.records import Problem
from notions.quiz.choosing import Pick
from notions.quiz.sitting import Sitting


@dataclass(frozen=True)
class Turn:
    sitting: Sitting
    pick: Pick | None  # None when the sitting is finished
    faulty: bool  # a question was set aside, and its author told
    undownloaded: bool  # a question was set aside until its images are here


def next_turn(study: Study, sitting: Sitting) -> Turn:
    faulty = undownloaded = False
    while not sitting.finished:
        pick = sitting.next_pick()
        question = sitting.release.question(pick.place)
        obstacle = obstacle_to_showing(sitting.release, question)
        if not obstacle:
            return Turn(sitting, pick, faulty, undownloaded)
        if obstacle.cause == "absent":
            sitting, undownloaded = study.pass_over(sitting, pick.place), True
        else:
            sitting, faulty = study.report(sitting, question, Problem.CANNOT_SHOW, str(obstacle)), True
    return Turn(sitting, None, faulty, undownloaded)


def get_ready(sitting: Sitting) -> None:
    """Reads and decodes the next question while the student is still on the feedback. It records nothing."""
    with suppress(Refused):  # `next_turn` meets it again
        obstacle_to_showing(sitting.release, sitting.release.question(sitting.next_pick().place))
