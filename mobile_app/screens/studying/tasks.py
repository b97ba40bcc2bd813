"""What a tutor has set: the list of it all, one assignment's chapters, and the way into a test."""

from dataclasses import replace
from itertools import groupby

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Block,
    Button,
    Group,
    Link,
    Screen,
    Text,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import StartTest
from mobile_app.screens.places import ToChapter, ToCourse, ToCourses, ToTask, ToTasks
from mobile_app.screens.studying import parts, task_words
from mobile_app.screens.studying.plan import goal_link
from mobile_app.screens.studying.study import StudyState
from notions.course.content import Chapter
from notions.language import _
from notions.learner.agenda import Stage, Task
from notions.quiz.sitting import NO_QUESTIONS
from notions.quiz.taking_tests import TAKEN_BACK, Entry, entry_to, notice


def course_link(study: StudyState) -> Link:
    """A course in a list of them, with what there is to do in it."""
    to_do = (task for task in study.tasks() if task.to_do)
    details = (caption(words.joined(task.assignment.title, task_words.status_or_extent(task, study))) for task in to_do)
    return Link(study.outline.title, ToCourse(study.course), some(*details), language=study.outline.language)


def tasks(study: StudyState, place: ToTasks) -> Screen:
    shown, pager = parts.paged(study.tasks(), place)
    rows: list[Block] = []
    for part, own in groupby(shown, _part):
        rows += [heading(part), *(_link(study, each) for each in own)]
    listed = Group("list", tuple(rows)) if rows else Text(_("Your teacher has set nothing for now."))
    return Screen(_(words.FROM_MY_TEACHER), some(listed, pager))


def _part(task: Task) -> str:
    return _("To do") if task.to_do else _("Coming up") if task.stage is Stage.UPCOMING else _("Earlier")


def _link(study: StudyState, task: Task) -> Link:
    given = task.assignment
    return signpost(task_words.icon(task), given.title, task_words.status_or_extent(task, study), ToTask(given.id))


def task_screen(study: StudyState, place: ToTask) -> Screen:
    if not (task := study.task(place.assignment)):
        return parts.missing(_(words.FROM_MY_TEACHER), _(TAKEN_BACK))
    screen = _before_test(study, task) if task.assignment.is_test else _assignment(study, task)
    opens_in = task.assignment.opens - study.school_time.now if task.stage is Stage.UPCOMING else None
    return replace(screen, summary=task.assignment.title, changes_in=opens_in)


def _chapters(study: StudyState, task: Task) -> list[Chapter]:
    chapters = study.outline.graph.chapters
    return [chapters[id] for id in task.assignment.chapters if id in chapters]


def _update(study: StudyState, task: Task) -> Link | None:
    if not study.has_newer_release or len(_chapters(study, task)) == len(task.assignment.chapters):
        return None
    return signpost("download", _(words.MY_COURSES), _("Some of its chapters are not on this device yet."), ToCourses())


def _assignment(study: StudyState, task: Task) -> Screen:
    def link(chapter: Chapter) -> Link:
        if end := next((end for end in task.ends if end.chapter == chapter.id), None):
            return signpost("box_on", chapter.title, parts.score(end.right, end.asked), ToChapter(chapter.id))
        return signpost("box" if chapter.id in task.left else "book", chapter.title, "", ToChapter(chapter.id))

    how, actions = "", tuple[Button, ...]()
    if task.stage is Stage.UPCOMING:
        how = _("You can read ahead. A quiz counts only once this has opened.")
    elif task.left:
        how = _("Finish a chapter's quiz to tick it off. Skipping every question does not count.")
        actions = (main(words.go_to(study.outline.graph.chapters[task.left[0]].title), ToChapter(task.left[0])),)
    banner = Banner(task.assignment.title, task_words.status(task, study), task_words.extent(task))
    body = some(banner, _update(study, task), caption(how), Group("list", tuple(map(link, _chapters(study, task)))))
    return Screen(_(words.FROM_MY_TEACHER), body, actions)


def _before_test(study: StudyState, task: Task) -> Screen:
    test, entry, title = task.assignment, entry_to(task, study.school_time), _(words.BEFORE_YOU_START)
    if test.sealed and study.site and entry is not Entry.CLOSED:
        return _taken_elsewhere(study, task)
    # The words for a test to come are about taking it with no network.
    warning = "" if entry is Entry.NOT_YET and not study.connection else notice(entry)
    top = some(
        Banner(test.title, task_words.status(task, study), _(words.YOUR_TEST)), bool(warning) and card(Text(warning))
    )
    if entry in (Entry.CLOSED, Entry.TAKEN):
        return Screen(title, top)
    lacking = parts.chapter_lacking_pictures(study, test.brief())
    top += some(_update(study, task), *parts.pictures_to_fetch(study, lacking))
    if not (questions := study.questions_in(test)):
        return Screen(title, (*top, card(Text(_(NO_QUESTIONS)))))
    again = entry is Entry.AGAIN
    # A plan would move with the answers given on the other device.
    terms = some(not again and goal_link(study, test), *_terms(study, task, questions))
    begin = main(
        _("Start again here") if again else _("Start the test"), StartTest(test.id) if entry.may_start else None
    )
    return Screen(title, (*top, *terms), parts.download_or(study, lacking, begin), stands_alone=again)


def _taken_elsewhere(study: StudyState, task: Task) -> Screen:
    test = task.assignment
    where = card(Text(task_words.where_to_take(study)), caption(_("You need a network, and you sign in there.")))
    banner = Banner(test.title, task_words.status(task, study), _(words.YOUR_TEST))
    return Screen(
        _(words.BEFORE_YOU_START), some(banner, where, goal_link(study, test), *_terms(study, task, test.length))
    )


def _terms(study: StudyState, task: Task, questions: int) -> tuple[Block, ...]:
    timer = task_words.time_allowed(task.assignment)
    at_the_end = _("You see your score at the end.") if task.assignment.sealed else _("You see the answers at the end.")
    return some(
        signpost("book", task_words.question_count(questions), ", ".join(c.title for c in _chapters(study, task))),
        bool(timer) and signpost("clock", timer, _("It keeps running if you leave.")),
        signpost("flag", _("One go, and no going back"), at_the_end),
    )
