"""A course's first screen: what a tutor has set, one next step, what is due for review, and the way to the rest."""

from collections.abc import Iterator
from dataclasses import replace

from mobile_app.screens import words
from mobile_app.screens.blocks import Action, Banner, Block, Button, Group, Link, Screen, caption, main, signpost, some
from mobile_app.screens.commands import ChooseGrade, DeclinePlacement
from mobile_app.screens.places import (
    ToChapter,
    ToChapters,
    ToCourse,
    ToHandIn,
    ToHome,
    ToMap,
    ToPlan,
    ToProgress,
    ToResult,
    ToSitting,
    ToTask,
    ToTasks,
)
from mobile_app.screens.studying import opinions, plan_words, suggesting, task_words, week
from mobile_app.screens.studying.parts import start
from mobile_app.screens.studying.quiz import title_of
from mobile_app.screens.studying.study import StudyState
from notions.advice.advising import needs_a_level_check
from notions.advice.planning.plan import Plan
from notions.advice.suggestions import Advice
from notions.language import N_, _, ngettext
from notions.learner.agenda import Stage, Task
from notions.learner.brief import PLACEMENT
from notions.quiz.question_pools import due_notions, review_brief
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import Entry, entry_to

_MOST_TASKS = 3  # under the one that leads
_DUE_NAMED = 3
_PICK_UP = N_("Pick up where you stopped.")
Lead = tuple[Banner | None, tuple[Button, ...]]


def home(study: StudyState, place: ToHome) -> Screen:
    if test := study.running_test():
        return _held(study, _running_test(test))
    if begun := study.test_begun():
        return _held(study, _set_work(study, begun, None))
    if study.grade is None:
        return _grades(study)
    tasks, advice, quiz = study.tasks(), study.advice(), study.resume()
    plan, last = study.plan(advice), study.learner.past.recent[-1:]
    first = min(
        (task for task in tasks if _is_to_do(study, task)), key=lambda t: not t.assignment.is_test, default=None
    )
    banner, actions = _set_work(study, first, quiz) if first else _next_step(study, advice, quiz)
    waiting = (each for each in study.open_quizzes() if all(ToSitting(each.id) != button.action for button in actions))
    body = some(
        banner,
        *_other_tasks(study, [task for task in tasks if task is not first]),
        *(signpost("arrow", _(words.FINISH_QUIZ), title_of(q.brief, study.outline), ToSitting(q.id)) for q in waiting),
        _meanwhile(study, advice) if first else None,
        _plan(study, plan) if plan else None,
        _review(study),
        week.week_link(study),
        opinions.survey_link(study),
        Group("tiles", _ways_in()),
        *(signpost("search", _("My last result"), "", ToResult(end.sitting)) for end in last),
        not plan and signpost("target", _("Set a goal"), _("Get a plan in five-minute steps."), ToPlan()),
        bool(tasks) and signpost("person", _(words.FROM_MY_TEACHER), "", ToTasks()),
    )
    return Screen(study.outline.title, body, actions)


def _ways_in() -> tuple[Link, ...]:
    return (
        Link(_(words.CHAPTERS), ToChapters(), icon="book"),
        Link(_(words.MAP), ToMap(), icon="map"),
        Link(_(words.PROGRESS), ToProgress(), icon="chart"),
    )


def tabs() -> tuple[Link, ...]:
    """For a client that has room to keep them in view."""
    return Link(_("Home"), ToHome()), Link(_("Plan"), ToPlan()), *_ways_in()


def _grades(study: StudyState) -> Screen:
    why = caption(_("It helps Cinq choose your first questions. Every chapter stays open to you."))
    grades = (Link(words.grade_name(grade), ChooseGrade(grade)) for grade in study.outline.grades)
    return Screen(_("Which grade are you in?"), some(why, *grades), stands_alone=True)


def _held(study: StudyState, lead: Lead) -> Screen:
    """Nothing else is on offer, since mastery and advice move with each answer and would give its verdict away."""
    lock = signpost("lock", _("The rest of the course is back once you have finished."))
    return Screen(study.outline.title, some(lead[0], lock), lead[1], stands_alone=True)


def _lead(kicker: str, title: str, why: str, label: str, action: Action | None, *lesser: Button) -> Lead:
    return Banner(title, why, kicker, action), (main(label, action), *lesser)


def _running_test(test: Sitting) -> Lead:
    kicker, title, go_on = _(words.YOUR_TEST), test.brief.title, ToSitting(test.id)
    if test.finished:
        return _lead(kicker, title, _("Your answers are saved."), _(words.SEE_RESULT), go_on)
    why = _("The timer is still running.") if test.brief.seconds else _(_PICK_UP)
    return _lead(kicker, title, why, _("Finish my test"), go_on, Button(_(words.HAND_IN_NOW), ToHandIn(test.id)))


def _set_work(study: StudyState, task: Task, quiz: Sitting | None) -> Lead:
    given = task.assignment
    facts = "\n".join(filter(None, [task_words.extent(task), task_words.status(task, study)]))
    kicker = _(words.YOUR_TEST if given.is_test else words.FROM_MY_TEACHER)
    banner = Banner(given.title, facts, kicker, ToTask(given.id))
    if given.is_test:
        return banner, (main(_("Open the test"), ToTask(given.id)),)
    if quiz and quiz.brief.chapter in task.left:
        return banner, (main(_(words.FINISH_QUIZ), ToSitting(quiz.id)),)
    return banner, (main(words.go_to(study.outline.graph.chapters[task.left[0]].title), ToChapter(task.left[0])),)


def _next_step(study: StudyState, advice: Advice, quiz: Sitting | None) -> Lead:
    kicker = _("Next in your plan") if advice.way else _(words.UP_NEXT)
    if quiz:
        title = title_of(quiz.brief, study.outline)
        return _lead(_("Your quiz is waiting"), title, _(_PICK_UP), _(words.FINISH_QUIZ), ToSitting(quiz.id))
    if needs_a_level_check(study.learner) and not study.declined_placement:
        why, later = _("Ten quick questions show what you already know."), Button(_("Not now"), DeclinePlacement())
        return _lead(kicker, _("Find your starting point"), why, _("Find my level"), start(PLACEMENT), later)
    if not (up_next := advice.main):
        return None, ()
    button, why = suggesting.main_button(study, up_next), suggesting.reason_for(study, advice, up_next)
    return _lead(kicker, suggesting.title_of(up_next), why, button.label, button.action)


def _meanwhile(study: StudyState, advice: Advice) -> Link | None:
    """The adviser's main action, while set work leads."""
    if not (up_next := advice.main):
        return None
    link = signpost("arrow", suggesting.title_of(up_next), suggesting.reason_for(study, advice, up_next))
    return replace(link, action=suggesting.follow(study, up_next, 1), kicker=_("On your own"))


def _is_to_do(study: StudyState, task: Task) -> bool:
    return task.to_do and not (task.assignment.is_test and entry_to(task, study.school_time) is Entry.CLOSED)


def _other_tasks(study: StudyState, tasks: list[Task]) -> Iterator[Block]:
    def is_worth_a_look(task: Task) -> bool:
        is_late_test = task.assignment.is_test and entry_to(task, study.school_time) is Entry.MAYBE_LATE
        return task.stage is Stage.UPCOMING or is_late_test

    own = [("", task) for task in tasks]
    to_do = [each for each in own + study.tasks_elsewhere() if _is_to_do(study, each[1])]
    to_come = [each for each in own if each not in to_do and is_worth_a_look(each[1])]
    for course, task in (to_do + to_come)[:_MOST_TASKS]:
        given, detail = task.assignment, words.joined(course, task_words.status_or_extent(task, study))
        action = ToTask(given.id) if given.course == study.course else ToCourse(given.course)
        yield signpost(task_words.icon(task), given.title, detail, action)


def _plan(study: StudyState, plan: Plan) -> Link:
    whose = plan_words.whose_goal(plan) if plan.goal.by_tutor else ""
    detail = "\n".join(filter(None, [whose, plan_words.outlook(plan, study.school_time.now, study.zone)]))
    return signpost("target", plan_words.my_plan(plan), detail, ToPlan())


def _review(study: StudyState) -> Link | None:
    if due := due_notions(study.learner, study.now):
        title = ngettext("Review {count} notion", "Review {count} notions", len(due)).format(count=len(due))
        named = ", ".join(study.outline.notion_titles[notion] for notion in due[:_DUE_NAMED])
        return signpost("repeat", title, named, start(review_brief(study.learner, study.now)))
    return signpost("tick", _("Nothing to review today")) if study.learner.tries else None
