"""The questions of a sitting, each followed by its feedback."""

import random
import time

from kivy.metrics import dp

from mobile_app.navigation import Screen
from mobile_app.screens import result
from mobile_app.study import Study
from mobile_app.theme import PALETTE, TYPE
from mobile_app.visit import Visit
from mobile_app.widgets.answering import Answering, Matching, Picking, Typing
from mobile_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.widgets.cards import Card, Row
from mobile_app.widgets.icons import Icon
from mobile_app.widgets.listing import caption
from mobile_app.widgets.meter import Steps
from mobile_app.widgets.richtext import RichText, Text
from notions.errors import Refused
from notions.grading import Response
from notions.question import TYPED_KINDS
from notions.records import Answer
from notions.sitting import Sitting


class QuizScreen(Screen):
    def __init__(self, visit: Visit, study: Study, sitting: Sitting) -> None:
        super().__init__(sitting.chapter.title, visit.navigator.back)
        self._visit, self._study, self.sitting = visit, study, sitting
        if sitting.finished:
            self.add(Text("You have answered every question."))
            self._offer_to_go_on()
        else:
            self._ask()

    def _ask(self) -> None:
        sitting, position = self.sitting, len(self.sitting.answers)
        self.pick = sitting.next_pick()
        self.question = sitting.release.question(self.pick.place)
        self._asked_at = time.monotonic()
        self._check = PrimaryButton("Check", self._submit, disabled=True, size_hint_x=2)
        self._problem = Text(color=PALETTE.wrong)
        self.answering = self._answering(random.Random(f"{sitting.id}/{self.question.id}"))
        again = " · Seen before: no new ones are left" if self.pick.seen_before else ""
        self.body.clear_widgets()
        self.add(
            Steps([PALETTE.primary if n <= position else PALETTE.line for n in range(sitting.length)]),
            caption(f"Question {position + 1} of {sitting.length}{again}"),
            self._show(self.question.text, TYPE.question),
            self.answering,
            self._problem,
        )
        self.set_actions(Row(QuietButton("Skip", lambda: self._answer(())), self._check))
        self.scroll.scroll_y = 1

    def _answering(self, rng: random.Random) -> Answering:
        if self.question.kind in TYPED_KINDS:
            return Typing(self.question, self.sitting.release.outline.language, self._changed, self._submit)
        kind = Matching if self.question.kind == "matching" else Picking
        return kind(self.question, self._show, rng, self._changed)

    def _show(self, source: str, size: float = TYPE.body) -> RichText:
        release = self.sitting.release
        typeset = release.text(self.sitting.chapter.id).typeset
        return RichText(typeset.documents[source], typeset.pictures, release.media, size)

    def _changed(self) -> None:
        self._check.disabled = not self.answering.response
        self._problem.text = ""

    def _submit(self) -> None:
        if self.answering.response:
            self._answer(self.answering.response)

    def _answer(self, response: Response) -> None:
        try:
            self.sitting = self._study.answer(self.sitting, self.question, response, time.monotonic() - self._asked_at)
        except Refused as unreadable:
            self._problem.text = str(unreadable)
            return
        answer = self.sitting.answers[-1]
        self.body.remove_widget(self._problem)
        self.answering.reveal(response, answer.correct)
        if self.question.explanation:
            self.add(Card(caption("Why"), self._show(self.question.explanation), spacing=dp(4)))
        self._offer_to_go_on(_verdict(answer))
        if self.sitting.finished:
            self._visit.syncer.soon()

    def _offer_to_go_on(self, *above: Row) -> None:
        button = (
            PrimaryButton("See my result", self._close)
            if self.sitting.finished
            else PrimaryButton("Next question", self._ask)
        )
        self.set_actions(*above, button)

    def _close(self) -> None:
        screen = result.ResultScreen(self._visit, self._study, self.sitting, self._study.close(self.sitting))
        self._visit.navigator.replace(screen)


def _verdict(answer: Answer) -> Row:
    colour = PALETTE.right if answer.correct else PALETTE.wrong
    words = "Right!" if answer.correct else "Skipped" if answer.skipped else "Not quite"
    icon = Icon("tick" if answer.correct else "cross", colour)
    return Row(icon, Text(words, TYPE.question, colour, bold=True), spacing=dp(6), padding=(0, 0, 0, dp(6)))
