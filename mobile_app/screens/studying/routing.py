"""From a place in a course to its screen: where the student really lands, and what is shown there."""

from collections.abc import Callable
from typing import Any

from mobile_app.screens import places
from mobile_app.screens.blocks import Screen
from mobile_app.screens.places import InSitting, Place, ToAnswers, ToHandIn, ToHome, ToResult, ToSitting, ToTask
from mobile_app.screens.studying import (
    chapters,
    home,
    map,
    mistakes,
    opinions,
    past,
    plan,
    progress,
    quiz,
    reminder,
    result,
    tasks,
    week,
)
from mobile_app.screens.studying.study import Study, StudyState
from notions.learner.records import UNDATED, LessonRead, SittingEnd, new_id
from notions.quiz.sitting import Sitting

_SAME_READING = 3600.0  # seconds within which Reload and Back are not another reading


def _of_sitting(screen: Callable[[StudyState, Sitting, Any], Screen]) -> Callable[[StudyState, Any], Screen]:
    def shown(study: StudyState, place: InSitting) -> Screen:
        sitting = study.sitting(place.sitting)
        return screen(study, sitting, place) if sitting else past.answers(study, ToAnswers(place.sitting))

    return shown


SCREENS: dict[type[Place], Callable[[StudyState, Any], Screen]] = {
    places.ToHome: home.home,
    places.ToChapters: chapters.chapters,
    places.ToChapter: chapters.chapter,
    places.ToLesson: chapters.lesson,
    places.ToPractice: chapters.practice,
    places.ToPictures: chapters.pictures_first,
    places.ToSitting: _of_sitting(quiz.sitting_screen),
    places.ToReport: _of_sitting(quiz.report),
    places.ToHandIn: _of_sitting(quiz.hand_in),
    places.ToResult: result.result,
    places.ToFix: mistakes.fix,
    places.ToAnswers: past.answers,
    places.ToPast: past.past,
    places.ToProgress: progress.progress,
    places.ToArea: progress.area,
    places.ToPlan: plan.plan_screen,
    places.ToMap: map.grade_map,
    places.ToWay: map.way_map,
    places.ToNeighbours: map.neighbours,
    places.ToTasks: tasks.tasks,
    places.ToTask: tasks.task_screen,
    places.ToSurvey: opinions.survey,
    places.ToWeek: week.week,
    places.ToReminder: reminder.reminder,
    places.ToReminderReady: reminder.ready,
}


def screen_at(study: StudyState, place: Place) -> Screen:
    """`place` is one that `landing` gave."""
    return SCREENS[type(place)](study, place)


def landing(study: Study, place: Place) -> Place:
    """Where a student who goes to `place` lands. A sitting is moved on first, if its timer or its question asks it.

    During a test the rest of the course is closed: mastery and advice move with each answer, and give its verdict away.
    """
    if isinstance(place, InSitting):
        place = _in_sitting(study, place)
    elif isinstance(place, ToTask) and (task := study.task(place.assignment)) and task.assignment.is_test and task.ends:
        place = ToResult(task.ends[0].sitting)
    if test := running_test(study):
        return place if isinstance(place, InSitting) and place.sitting == test.id else ToHome()
    if (begun := study.test_begun()) and place != ToTask(begun.assignment.id):
        return ToHome()
    return place


def running_test(study: Study) -> Sitting | None:
    """One whose time has run out, or that has been taken back, is handed in without waiting to be opened."""
    test = study.running_test()
    if test and (((left := study.time_left(test)) is not None and left <= 0) or study.is_taken_back(test)):
        study.hand_in(test)
        return study.running_test()
    return test


def note_shown(study: Study, place: Place) -> None:
    if isinstance(place, ToResult):
        opinions.note_asked(study, place.sitting)
    if isinstance(place, places.ToLesson) and chapters.lesson_source(study, place):
        last = study.learner.past.read.get(place.chapter, {}).get(place.lesson, UNDATED)
        if abs(study.now - last) >= _SAME_READING:
            chapter, lesson = place.chapter, place.lesson
            study.add(LessonRead(id=new_id(), course=study.course, time=study.now, chapter=chapter, lesson=lesson))


def _in_sitting(study: Study, place: InSitting) -> Place:
    if not (sitting := study.sitting(place.sitting)):
        has_ended = any(isinstance(record, SittingEnd) for record in study.records_of([place.sitting]))
        return ToResult(place.sitting) if has_ended else ToAnswers(place.sitting)
    if not sitting.is_test and quiz.answered(study, sitting, getattr(place, "question", "")):
        return place
    if not sitting.is_test and (missed := quiz.still_open(study, sitting)):
        return missed
    said = getattr(place, "said", "")
    if (left := study.time_left(sitting)) is not None and left <= 0:
        sitting, said = study.hand_in(sitting), "time-is-up"
    while not sitting.finished and (obstacle := study.obstacle_to(sitting.release, sitting.question)):
        sitting = study.set_aside(sitting, sitting.question, obstacle)
        place = ToSitting(sitting.id, said=(said := "undownloaded" if obstacle.is_undownloaded else "not-shown"))
    if sitting.finished:
        study.close(sitting)
        return ToResult(sitting.id, said)
    return ToSitting(sitting.id) if isinstance(place, ToHandIn) and not sitting.is_test else place
