"""Taking a step of the study plan, from whichever screen offers it."""

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens import quiz, starting
from mobile_app.kivy_app.screens.reading import ReadingScreen
from mobile_app.kivy_app.visit import Visit
from notions.advice.planning.plan import Step


def is_under_way(study: Study, step: Step) -> bool:
    return (unfinished := study.unfinished) is not None and unfinished.brief == step.brief


def step_screen(visit: Visit, study: Study, step: Step) -> Screen:
    """It starts the step's quiz, or goes on with it."""
    if is_under_way(study, step) and (sitting := study.resume()):
        return quiz.QuizScreen(visit, study, sitting)
    if step.brief:
        return starting.first_screen(visit, study, step.brief)
    return ReadingScreen(visit, study, study.release, step.chapter.id if step.chapter else "", step.lesson)
