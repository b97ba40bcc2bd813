"""Telling a question's author that something is wrong with it."""

from collections.abc import Callable
from functools import partial

from kivy.metrics import dp

from mobile_app.kivy_app.navigation import Navigator, Screen
from mobile_app.kivy_app.theme import PALETTE
from mobile_app.kivy_app.widgets.buttons import PrimaryButton
from mobile_app.kivy_app.widgets.cards import Row, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.quiz_wording import PROBLEMS
from notions.language import _
from notions.learner.records import Problem
from notions.quiz.sitting import LONGEST_NOTE


class ReportScreen(Screen):
    def __init__(self, navigator: Navigator, answered: bool, send: Callable[[Problem, str], object]) -> None:
        super().__init__(_("Report a problem"), navigator.back)
        self._navigator, self._send = navigator, send
        self._problem: Problem | None = None
        self._rings = {problem: Icon("ring", PALETTE.primary) for problem in PROBLEMS}
        self._button = PrimaryButton(_("Send"), self._submit, disabled=True)
        self.note = TextField(_("Add a note (optional)"))
        self.note.input.input_filter = lambda typed, _undo: typed[: LONGEST_NOTE - len(self.note.text)]
        for problem, words in PROBLEMS.items():
            choice = Row(self._rings[problem], Text(_(words)))
            self.add(TapCard(choice, on_tap=partial(self._choose, problem), border=PALETTE.outline))
        self.add(self.note)
        if not answered:
            self.add(caption(_("This question will not count, and another will take its place.")))
        self.body.spacing = dp(8)
        self.set_actions(self._button)

    def _choose(self, chosen: Problem) -> None:
        self._problem, self._button.disabled = chosen, False
        for problem, ring in self._rings.items():
            ring.name = "ring_on" if problem is chosen else "ring"

    def _submit(self) -> None:
        if self._problem:
            self._send(self._problem, self.note.text.strip())
            self._navigator.back()
