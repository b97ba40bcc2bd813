"""What a tutor has set: the list of it all, one assignment's chapters, and the way into a test."""

from collections.abc import Iterator
from functools import partial

from kivy.clock import Clock
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.chapter import ChapterScreen
from mobile_app.kivy_app.screens.downloads import MediaCard
from mobile_app.kivy_app.screens.marks import MarksScreen
from mobile_app.kivy_app.screens.plan import goal_card_of_test
from mobile_app.kivy_app.screens.starting import chapter_lacking_media
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.screens.testing import TestingScreen
from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.icons import IconName
from mobile_app.kivy_app.widgets.listing import caption, section
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import banner, signpost
from mobile_app.screens.progress_wording import score
from mobile_app.screens.task_wording import extent, in_parts, notice, question_count, status, time_allowed
from notions.course.content import Chapter
from notions.language import _
from notions.learner.agenda import Stage, Task
from notions.learner.assignment import Assignment
from notions.quiz.taking_tests import Entry, entry_to, questions_in


def open_task(visit: Visit, study: Study, id: str) -> None:
    """Nothing happens if it has just been withdrawn."""
    if not (task := study.task(id)):
        return
    if not task.assignment.is_test:
        visit.navigator.open(AssignmentScreen(visit, study, id))
    elif task.ends:
        visit.navigator.open(MarksScreen(visit, study, task.ends[0].sitting))
    else:
        visit.navigator.open(BeforeTestScreen(visit, study, id))


class TasksScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("From my teacher"), visit.navigator.back)
        self._visit, self._study = visit, study

    def refresh(self) -> None:
        now = self._study.school_time.now
        tasks = {task: status(task, now) for task in self._study.tasks()}
        if not self.has_changed(tasks):
            return
        self.body.clear_widgets()
        self.add(LongList(self._rows(tasks)) if tasks else Text(_("Your teacher has set nothing for now.")))

    def _rows(self, tasks: dict[Task, str]) -> Iterator[Widget]:
        for heading, own in in_parts(tasks).items():
            yield section(heading)
            yield from (self._card(task, tasks[task]) for task in own)

    def _card(self, task: Task, words: str) -> Card:
        assignment = task.assignment
        icon: IconName = "tick" if task.stage is Stage.DONE else "flag" if assignment.is_test else "book"
        opening = partial(open_task, self._visit, self._study, assignment.id)
        return signpost(icon, assignment.title, words or extent(task), opening)


class _TaskScreen(SteadyScreen):
    """It follows the tutor's edits, and the clock."""

    def __init__(self, visit: Visit, study: Study, id: str, title: str) -> None:
        super().__init__(title, visit.navigator.back)
        self._visit, self._study, self._id = visit, study, id

    def refresh(self) -> None:
        task, time, syncer = self._study.task(self._id), self._study.school_time, self._visit.syncer
        entry = entry_to(task, time) if task else None
        words = status(task, time.now) if task else ""
        showing = task, entry, words, self._study.learner, self._lacking(task), syncer.running, syncer.problem
        if task and task.stage is Stage.UPCOMING:
            Clock.unschedule(self._wake)
            Clock.schedule_once(self._wake, max(task.assignment.opens - time.now, 0.1))
        if not self.has_changed(*showing):
            return
        self.body.clear_widgets()
        self.set_actions()
        if task and entry:
            self._draw(task, entry, words)
        else:
            self.add(Card(Text(_("Your teacher has taken this back. There is nothing to do."))))

    def _wake(self, *_: object) -> None:
        if self.get_root_window():
            self.refresh()

    def _lacking(self, task: Task | None) -> str | None:
        return None

    def _draw(self, task: Task, entry: Entry, words: str) -> None:
        raise NotImplementedError

    def _offer_update(self, assignment: Assignment) -> None:
        visit, release = self._visit, self._study.release
        is_old = any(
            offer.course == assignment.course and offer.release != release.id for offer in visit.profile.offers
        )
        if is_old and set(assignment.chapters) - release.outline.graph.chapters.keys():
            why = _("Some of its chapters are not on this device yet.")
            self.add(signpost("download", _("My courses"), why, visit.open_courses))


class AssignmentScreen(_TaskScreen):
    def __init__(self, visit: Visit, study: Study, id: str) -> None:
        super().__init__(visit, study, id, _("From my teacher"))

    def _draw(self, task: Task, entry: Entry, words: str) -> None:
        assignment, chapters = task.assignment, self._study.release.outline.graph.chapters
        self.add(banner(extent(task), assignment.title, words))
        self._offer_update(assignment)
        if task.stage is Stage.UPCOMING:
            self.add(caption(_("You can read ahead. A quiz counts only once this has opened.")))
        elif task.left:
            self.add(caption(_("Finish a chapter's quiz to tick it off.")))
            label = _("Go to “{chapter}”").format(chapter=chapters[task.left[0]].title)
            self.set_actions(PrimaryButton(label, partial(self._open, task.left[0])))
        self.add(LongList(self._card(task, chapters[id]) for id in assignment.chapters if id in chapters))

    def _card(self, task: Task, chapter: Chapter) -> Card:
        opening = partial(self._open, chapter.id)
        if end := next((end for end in task.ends if end.chapter == chapter.id), None):
            return signpost("box_on", chapter.title, score(end.right, end.asked), opening)
        return signpost("box" if chapter.id in task.left else "book", chapter.title, "", opening)

    def _open(self, chapter: str) -> None:
        self._visit.navigator.open(ChapterScreen(self._visit, self._study, chapter))


class BeforeTestScreen(_TaskScreen):
    def __init__(self, visit: Visit, study: Study, id: str) -> None:
        super().__init__(visit, study, id, _("Before you start"))

    def _lacking(self, task: Task | None) -> str | None:
        return chapter_lacking_media(self._study, task.assignment.brief()) if task else None

    def _draw(self, task: Task, entry: Entry, words: str) -> None:
        test, chapters = task.assignment, self._study.release.outline.graph.chapters
        self.add(banner(_("Your test"), test.title, words))
        if warning := notice(entry):
            self.add(Card(Text(warning), border=PALETTE.outline))
        if entry in (Entry.CLOSED, Entry.TAKEN):
            return
        self._offer_update(test)
        if lacking := self._lacking(task):
            left_out = caption(_("Questions that need a missing picture are left out."))
            self.add(MediaCard(self._visit, self._study.course, lacking), left_out)
        if not (questions := questions_in(test, self._study.learner)):
            self.add(Card(Text(_("There are no questions on this yet. Choose something else."))))
            return
        if entry is not Entry.AGAIN:  # a plan would move with the answers given on the other device
            self.add(goal_card_of_test(self._visit, self._study, test))
        covered = ", ".join(chapters[id].title for id in test.chapters if id in chapters)
        self.add(signpost("book", question_count(questions), covered))
        if allowed := time_allowed(test):
            self.add(signpost("clock", allowed, _("It keeps running if you leave the app.")))
        self.add(signpost("flag", _("One go, and no going back"), _("You see the answers at the end.")))
        label = _("Start again here") if entry is Entry.AGAIN else _("Start the test")
        self.set_actions(PrimaryButton(label, self._start, disabled=not entry.may_start))

    def _start(self) -> None:
        """Home is put under it, since any other screen would show mastery move with each answer."""
        sitting = self._study.start_test(self._id)
        self._visit.go_home()
        self._visit.navigator.open(TestingScreen(self._visit, self._study, sitting))
