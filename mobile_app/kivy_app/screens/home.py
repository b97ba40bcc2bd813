"""The first screen: what a tutor has set, one next step, what is due for review, and the way to the rest.

Its first frame comes from the kept glance. The engine and the other screens are slow to import, so they are loaded
on a thread and named only where they are used.
"""

import threading
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from kivy.clock import mainthread
from kivy.metrics import dp

from mobile_app.device.glance import kept_glance
from mobile_app.kivy_app.background import explained
from mobile_app.kivy_app.navigation import after_a_frame
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import IconButton, PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Row
from mobile_app.kivy_app.widgets.fonts import use_course_font
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import banner, signpost, tile
from mobile_app.screens.glance import Glance, TaskCard
from notions.language import _, ngettext

if TYPE_CHECKING:
    from mobile_app.device.study import Study


class HomeScreen(SteadyScreen):
    def __init__(self, visit: Visit) -> None:
        super().__init__("")
        self._visit, self._store, self._course = visit, visit.profile.store, visit.course or ""
        self._glance = kept_glance(self._store, self._course)
        self._trouble, self._test_is_over = "", False
        self.is_fresh = False  # whether the engine has loaded, and the glance is no longer the kept one
        self._sync_state = caption("")
        self._glancing, self._queued = threading.Lock(), False
        self.settings = IconButton("settings", self._open_settings)
        self.bar.add(self.settings)

    def refresh(self) -> None:
        self._draw()
        if not self._queued:  # a download refreshes the screen many times a second
            self._queued = True
            after_a_frame(threading.Thread(target=self._look, name="glance", daemon=True).start)

    @property
    def _study(self) -> "Study":
        return self._visit.study(self._course)

    def _look(self) -> None:
        with self._glancing:
            self._queued = False
            try:
                self._take(self._study.glance(), "")
            except Exception as error:
                self._take(None, explained(error) or _("This course could not be opened."))
                if not explained(error):
                    raise
            import_module("mobile_app.kivy_app.screens.chapters")

    @mainthread
    def _take(self, glance: Glance | None, trouble: str) -> None:
        self._glance, self._trouble, self.is_fresh = glance, trouble, True
        if self.get_root_window():
            if not trouble:
                use_course_font(self._study.release)
                self._keep_time()
            self._draw()

    def _keep_time(self) -> None:
        """A test whose time ran out while the app was closed is handed in without waiting to be opened."""
        sitting = self._study.resume()
        if sitting and self._study.keep_time(sitting) is not sitting:
            self._visit.syncer.soon()
        self._test_is_over = bool(sitting and (self._study.resume() or sitting).finished)

    def _draw(self) -> None:
        self._sync_state.text = self._visit.sync_state()
        glance, unfinished = self._glance, self._store.get(f"sitting {self._course}")
        declined = self._store.get(f"no placement {self._course}")
        syncer = self._visit.syncer
        troubles = self._trouble, syncer.needs_sign_in, bool(syncer.waiting)
        if not self.has_changed(glance, unfinished, declined, self._test_is_over, troubles):
            return
        self.title.text = glance.title if glance else ""
        self.body.clear_widgets()
        self.set_actions()
        if self._trouble:
            self.add(Card(Text(self._trouble), fill=PALETTE.wrong_soft, border=PALETTE.wrong))
        if unfinished and (test := self._visit.profile.open_test(self._course)) is not None:
            self._hold_to_test(test, is_timed="seconds" in unfinished["brief"])
        elif glance:
            self._offer_all(glance, unfinished["brief"].get("chapter", "") if unfinished else None, declined)
        elif not self._trouble:
            self.add(Text(_("Getting your course ready…"), TYPE.question))
        self.add(self._sync_state)
        self._offer_to_mend_sync()

    def _offer_to_mend_sync(self) -> None:
        visit = self._visit
        if visit.syncer.needs_sign_in:
            self.add(signpost("person", _("Sign in again"), "", visit.sign_in_again))
        if visit.syncer.waiting or self._trouble:
            self.add(signpost("download", _("My courses"), "", visit.open_courses))

    def _hold_to_test(self, title: str, *, is_timed: bool) -> None:
        """Nothing else is on offer, since mastery and advice move with each answer and would give its verdict away."""
        if self._test_is_over:
            self._step(title, _("Your answers are saved."), _("See my result"), self._see_marks, _("Your test"))
            return
        words = _("The timer is still running.") if is_timed else _("Pick up where you stopped.")
        self._step(title, words, _("Finish my test"), self._resume, _("Your test"))
        self.add(signpost("lock", _("The rest of the course is back once you have finished.")))
        self.bottom.add(QuietButton(_("Hand it in now"), self._hand_in))

    def _offer_all(self, glance: Glance, unfinished: str | None, declined: bool) -> None:
        """`unfinished` is the chapter of an open quiz, or empty if that has none."""
        if lead := glance.lead(self._course):
            self._lead_with(lead, unfinished)
            if lead["begun_elsewhere"]:
                self.add(signpost("lock", _("The rest of the course is back once you have finished.")))
                return
        else:
            self._offer_next_step(glance, unfinished is not None, declined)
        self.add(*map(self._task_card, glance.under(lead)))
        if lead and unfinished is not None and unfinished not in lead["left"]:
            self.add(signpost("arrow", _("Finish my quiz"), "", self._resume))
        if plan := glance.plan:
            title = _("My plan: {goal}").format(goal=plan["goal"])
            self.add(
                signpost(
                    "target", title, "\n".join(filter(None, [plan["from_tutor"], plan["outlook"]])), self._open_plan
                )
            )
        self._offer_review(glance)
        self.add(self._ways())
        if not plan:
            self.add(signpost("target", _("Set a goal"), _("Get a plan in five-minute steps."), self._open_plan))
        if any(task["course"] == self._course for task in glance.tasks):
            self.add(signpost("person", _("From my teacher"), "", self._open_tasks))

    def _lead_with(self, task: TaskCard, unfinished: str | None) -> None:
        show, words = partial(self._open_task, task), "\n".join(filter(None, [task["extent"], task["status"]]))
        self.add(banner(_("Your test") if task["is_test"] else _("From my teacher"), task["title"], words, show))
        if task["is_test"]:
            self.set_actions(PrimaryButton(_("Open the test"), show))
        elif unfinished in task["left"]:
            self.set_actions(PrimaryButton(_("Finish my quiz"), self._resume))
        else:
            label = _("Go to “{chapter}”").format(chapter=task["next_title"])
            self.set_actions(PrimaryButton(label, partial(self._open_chapter, task["left"][0])))

    def _task_card(self, task: TaskCard) -> Card:
        elsewhere = (
            offer.title for offer in self._visit.profile.offers if task["course"] == offer.course != self._course
        )
        detail = " · ".join([*elsewhere, task["status"] or task["extent"]])
        return signpost("flag" if task["is_test"] else "book", task["title"], detail, partial(self._open_task, task))

    def _offer_next_step(self, glance: Glance, unfinished: bool, declined: bool) -> None:
        if unfinished:
            self._step(_("Your quiz is waiting"), _("Pick up where you stopped."), _("Finish my quiz"), self._resume)
        elif (plan := glance.plan) and plan["step"]:
            self._step(plan["step"], plan["reason"], plan["action"], self._take_step, _("Next in your plan"))
        elif glance.newcomer and glance.next_chapter and not declined:
            why = _("Ten quick questions show what you already know.")
            self._step(_("Find your starting point"), why, _("Find my level"), self._place)
            self.bottom.add(QuietButton(_("Not now"), self._decline))
        elif glance.next_chapter:
            open_next = partial(self._open_chapter, glance.next_chapter)
            self._step(glance.next_title, glance.next_reason, _("Open this chapter"), open_next)

    def _step(self, title: str, why: str, action: str, on_tap: Callable[[], object], kicker: str = "") -> None:
        self.add(banner(kicker or _("Up next"), title, why, on_tap))
        self.set_actions(PrimaryButton(action, on_tap))

    def _offer_review(self, glance: Glance) -> None:
        if glance.due:
            title = ngettext("Review {count} notion", "Review {count} notions", glance.due).format(count=glance.due)
            self.add(signpost("repeat", title, ", ".join(glance.due_titles), self._review))
        elif not glance.newcomer:
            self.add(signpost("tick", _("Nothing to review today"), ""))

    def _ways(self) -> Row:
        return Row(
            tile("book", _("Chapters"), self._open_chapters),
            tile("map", _("Map"), self._open_map),
            tile("chart", _("Progress"), self._open_progress),
            spacing=dp(8),
        )

    def _decline(self) -> None:
        self._store.set(f"no placement {self._course}", True)
        self._draw()

    def _resume(self) -> None:
        from mobile_app.kivy_app.screens.quiz import QuizScreen
        from mobile_app.kivy_app.screens.testing import TestingScreen

        if sitting := self._study.resume():
            kind = TestingScreen if sitting.is_test else QuizScreen
            self._visit.navigator.open(kind(self._visit, self._study, sitting))

    def _hand_in(self) -> None:
        from mobile_app.kivy_app.screens.testing import HandInScreen

        if sitting := self._study.resume():
            self._visit.navigator.open(HandInScreen(self._visit, self._study, sitting))

    def _see_marks(self) -> None:
        from mobile_app.kivy_app.screens.testing import marks_screen

        if sitting := self._study.resume():
            self._visit.navigator.open(marks_screen(self._visit, self._study, sitting))

    def _open_task(self, task: TaskCard) -> None:
        from mobile_app.kivy_app.screens.tasks import open_task

        if task["course"] == self._course:
            open_task(self._visit, self._study, task["id"])
        elif task["course"] in self._visit.profile.installed:
            self._visit.switch_course(task["course"])
        else:
            self._visit.open_courses()

    def _open_tasks(self) -> None:
        from mobile_app.kivy_app.screens.tasks import TasksScreen

        self._visit.navigator.open(TasksScreen(self._visit, self._study))

    def _place(self) -> None:
        from mobile_app.kivy_app.screens.starting import begin
        from notions.learner.brief import PLACEMENT

        begin(self._visit, self._study, PLACEMENT)

    def _review(self) -> None:
        from mobile_app.kivy_app.screens.starting import begin
        from notions.quiz.question_pools import review_brief

        begin(self._visit, self._study, review_brief(self._study.learner, self._study.clock()))

    def _take_step(self) -> None:
        from mobile_app.kivy_app.screens.steps import step_screen

        if (plan := self._study.plan()) and plan.steps:
            self._visit.navigator.open(step_screen(self._visit, self._study, plan.steps[0]))
        else:
            self._open_plan()

    def _open_plan(self) -> None:
        from mobile_app.kivy_app.screens.plan import PlanScreen

        self._visit.navigator.open(PlanScreen(self._visit, self._study))

    def _open_chapter(self, chapter: str) -> None:
        from mobile_app.kivy_app.screens.chapter import ChapterScreen

        self._visit.navigator.open(ChapterScreen(self._visit, self._study, chapter))

    def _open_chapters(self) -> None:
        from mobile_app.kivy_app.screens.chapters import ChaptersScreen

        self._visit.navigator.open(ChaptersScreen(self._visit, self._study))

    def _open_map(self) -> None:
        from mobile_app.kivy_app.screens.map import MapScreen

        self._visit.navigator.open(MapScreen(self._visit, self._study))

    def _open_progress(self) -> None:
        from mobile_app.kivy_app.screens.progress import ProgressScreen

        self._visit.navigator.open(ProgressScreen(self._visit, self._study))

    def _open_settings(self) -> None:
        from mobile_app.kivy_app.screens.settings import SettingsScreen

        self._visit.navigator.open(SettingsScreen(self._visit))
