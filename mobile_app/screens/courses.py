"""The student's courses, and the state of sync."""

from functools import partial

from mobile_app.navigation import Screen
from mobile_app.profile import Offer
from mobile_app.screens.chapters import ChaptersScreen
from mobile_app.screens.grade import GradeScreen
from mobile_app.sync import want
from mobile_app.visit import Visit
from mobile_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.widgets.cards import Card
from mobile_app.widgets.listing import caption, link
from mobile_app.widgets.richtext import Text


class CoursesScreen(Screen):
    def __init__(self, visit: Visit) -> None:
        super().__init__("My courses")
        self._visit = visit
        self._shown: object = None

    def refresh(self) -> None:
        visit, profile = self._visit, self._visit.profile
        courses = {offer: self._state(offer) for offer in profile.offers}
        showing = courses, visit.sync_state(), bool(visit.syncer.rounds)
        if showing == self._shown:
            return
        self._shown = showing
        self.body.clear_widgets()
        self.add(caption(f"Signed in as {profile.account.name}"))
        self.add(*(link(offer.title, partial(self._open, offer), caption(state)) for offer, state in courses.items()))
        if not courses:
            asked = visit.syncer.rounds and not visit.syncer.problem
            self.add(
                Card(
                    Text(
                        "You have no course yet. Ask your teacher to add you to a class."
                        if asked
                        else "Looking for your courses…"
                    )
                )
            )
        self.add(caption(visit.sync_state()))
        again = visit.syncer.needs_sign_in
        self.set_actions(
            PrimaryButton("Sign in again", visit.sign_out) if again else QuietButton("Sign out", visit.sign_out)
        )

    def _state(self, offer: Offer) -> str:
        if offer.course in self._visit.profile.installed:
            return "Ready, with or without a network"
        if offer.course in self._visit.profile.store.get("wanted", []):
            return "Waiting to download" if self._visit.syncer.problem else "Downloading…"
        return f"Tap to download ({max(offer.size / 1e6, 0.1):.1f} MB)"

    def _open(self, offer: Offer) -> None:
        visit = self._visit
        if offer.course not in visit.profile.installed:
            want(visit.profile, offer.course)
            visit.syncer.soon()
            self.refresh()
        elif visit.profile.grade is None:
            visit.navigator.open(GradeScreen(visit, visit.study(offer.course)))
        else:
            visit.navigator.open(ChaptersScreen(visit, visit.study(offer.course)))
