"""The student's courses, their downloads, and the state of sync."""

from functools import partial

from kivy.uix.widget import Widget

from mobile_app.device.downloads import awaited
from mobile_app.device.profile import OfferedCourse
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.downloads import progress, question_card
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Row
from mobile_app.kivy_app.widgets.listing import caption, link
from mobile_app.kivy_app.widgets.richtext import Text
from notions.language import _


class CoursesScreen(Screen):
    def __init__(self, visit: Visit) -> None:
        super().__init__(_("My courses"), self._go_back if visit.course else None)
        self._visit = visit
        self._switch = Row(QuietButton(_("Switch student"), visit.leave), QuietButton(_("Sign out"), visit.sign_out))
        self._again = PrimaryButton(_("Sign in again"), visit.sign_in_again)
        self._moved = QuietButton(_("Change the school's address"), visit.sign_in_again)

    def refresh(self) -> None:
        visit, profile, syncer = self._visit, self._visit.profile, self._visit.syncer
        states = {offer: self._state(offer) for offer in profile.offers}
        if not self.has_changed(states, visit.sync_state(), bool(syncer.rounds), syncer.running, syncer.waiting):
            return
        self.body.clear_widgets()
        self.add(caption(_("Signed in as {name}").format(name=profile.account.name)))
        for offer, state in states.items():
            self.add(*self._cards(offer, state))
        if not states and syncer.rounds and not syncer.problem:
            self.add(Card(Text(_("You have no course yet. Ask your teacher to add you to a class."))))
        elif not states:
            self.add(Card(Text(_("Looking for your courses…"))))
        self.add(caption(visit.sync_state().removesuffix(_("A download is waiting for you in My courses."))))
        if syncer.problem and not syncer.needs_sign_in:
            self.add(self._moved)
        self.set_actions(*[self._again] if syncer.needs_sign_in else [], self._switch)

    def _cards(self, offer: OfferedCourse, state: str) -> list[Widget]:
        visit, running = self._visit, self._visit.syncer.running
        waiting = [each for each in visit.syncer.waiting if each.course == offer.course]
        questions = [question_card(visit, each, offer.title, self.refresh) for each in waiting]
        if questions and offer.course not in visit.profile.installed:
            return questions
        details = progress(running) if running and running.course == offer.course else [caption(state)]
        return [link(offer.title, partial(self._open, offer), *details), *questions]

    def _state(self, offer: OfferedCourse) -> str:
        if offer.course in self._visit.profile.installed:
            return _("Ready, with or without a network")
        if offer in awaited(self._visit.profile):
            return _("Waiting to download") if self._visit.syncer.problem else _("Downloading…")
        return _("Tap to download")

    def _open(self, offer: OfferedCourse) -> None:
        visit = self._visit
        if offer.course in visit.profile.installed:
            visit.switch_course(offer.course)
        else:
            visit.profile.want(offer.course)
            visit.syncer.soon()
            self.refresh()

    def _go_back(self) -> None:
        if not self._visit.navigator.back():
            self._visit.go_home()
