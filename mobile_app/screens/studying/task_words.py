"""What a student is told about their assignments and tests."""

from mobile_app.screens import words
from mobile_app.screens.dates import when
from mobile_app.screens.icons import IconName
from mobile_app.screens.studying.study import StudyState
from notions.language import _, ngettext
from notions.learner.agenda import Stage, Task
from notions.learner.assignment import Assignment


def icon(task: Task) -> IconName:
    return "tick" if task.stage is Stage.DONE else "flag" if task.assignment.is_test else "book"


def handed_in(task: Task | None) -> str:
    return _("Handed in late") if task and task.late else _("Handed in")


def status(task: Task, study: StudyState) -> str:
    """Empty for what is open and never closes."""
    given, now = task.assignment, study.school_time.now
    match task.stage:
        case Stage.DONE:
            return handed_in(task)
        case Stage.UPCOMING:
            return _("Opens {when}").format(when=when(given.opens, now, study.zone))
        case Stage.OVERDUE:
            return _("Late, but you can still do it")
        case Stage.BEGUN:
            return _(words.NOT_FINISHED)
        case Stage.MISSED:
            return _("Closed")
    said = _("Closes {when}") if given.is_test else _("Due {when}")
    return "" if given.closes is None else said.format(when=when(given.closes, now, study.zone))


def extent(task: Task) -> str:
    if task.assignment.is_test:
        return words.joined(question_count(task.assignment.length), time_allowed(task.assignment))
    done, count = len(task.ends), len(task.ends) + len(task.left)
    if not done:
        return ngettext("{count} chapter", "{count} chapters", count).format(count=count)
    return _("Chapters done: {done} of {count}").format(done=done, count=count)


def status_or_extent(task: Task, study: StudyState) -> str:
    return status(task, study) or extent(task)


def where_to_take(study: StudyState) -> str:
    return _("Take this test in a browser, at {address}").format(address=study.site)


def question_count(count: int) -> str:
    return ngettext("{count} question in all", "{count} questions in all", count).format(count=count)


def time_allowed(test: Assignment) -> str:
    return "" if test.seconds is None else _("Timer: {minutes} min").format(minutes=f"{round(test.seconds / 60, 1):g}")
