"""The questions of a sitting, each followed by its feedback."""

import time

from kivy.clock import Clock
from kivy.metrics import dp

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens import result
from mobile_app.kivy_app.screens.report import ReportScreen
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.showable import Turn, get_ready, next_turn
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.answering import Posed
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Column, Row
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.meter import Steps
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.screens.quiz_wording import check_label, question_number, sitting_title, verdict
from notions.course.grading import Response
from notions.errors import Refused
from notions.language import _
from notions.learner.records import Answer, Problem
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import may_report

_ONCE_DRAWN = 0.1  # seconds


class QuizScreen(SteadyScreen):
    """What every question shares is built once, which keeps the step to the next one short."""

    def __init__(self, visit: Visit, study: Study, sitting: Sitting) -> None:
        super().__init__(sitting_title(sitting), visit.navigator.back)
        self._visit, self._study, self.sitting = visit, study, sitting
        self._answered = False
        self._steps, self._count, self._problem = Column(), caption(""), Text(color=PALETTE.wrong)
        self._content = Column()
        self._report = QuietButton(_("Report a problem"), self._open_report)
        self._check = PrimaryButton("", self._submit, size_hint_x=2)
        self._asking = Row(QuietButton(_("Skip"), lambda: self._answer(())), self._check)
        self._next = PrimaryButton(_("Next question"), self._go_on)
        self.add(self._steps, self._count, self._content, self._report)
        self._ask()

    def _ask(self, notice: str = "") -> None:
        self.hold()
        self._content.clear_widgets()
        turn = next_turn(self._study, self.sitting)
        self.sitting, notice = turn.sitting, notice or _set_aside(turn)
        if not turn.pick:
            self._show_end(notice)
            return
        sitting, position, self.pick = turn.sitting, len(turn.sitting.answers), turn.pick
        self.question = sitting.release.question(self.pick.place)
        self._asked_at, self._answered = time.monotonic(), False
        self._posed = Posed(sitting.release, self.question, sitting.id, self._changed, self._submit)
        self.answering = self._posed.answering
        self._steps.clear_widgets()
        self._steps.add(Steps([PALETTE.primary if n <= position else PALETTE.line for n in range(sitting.length)]))
        count = question_number(position, sitting)
        again = _("You have seen this one before.") if self.pick.seen_before else ""
        self._count.text = " · ".join(filter(None, [count, notice or again]))
        self._content.add(self._posed.text, self.answering)
        self._report.text, self._report.disabled = _("Report a problem"), not may_report(sitting)
        self._check.text = check_label(sitting)
        self._changed()
        self.set_actions(self._problem, self._asking)
        self.scroll.scroll_y = 1

    def _show_end(self, notice: str) -> None:
        self.body.clear_widgets()
        self.add(caption(notice), Text(_("There are no more questions in this quiz."), TYPE.question))
        self._offer_to_go_on()

    def _changed(self) -> None:
        self._check.disabled = not self.answering.response
        self._problem.text = ""

    def _submit(self) -> None:
        if self.answering.response:
            self._answer(self.answering.response)

    def _answer(self, response: Response) -> None:
        if self._answered:
            return
        try:
            self._record(response)
        except Refused as unreadable:
            self._problem.text = str(unreadable)
        else:
            self._follow_answer()

    def _record(self, response: Response) -> None:
        self.sitting = self._study.answer(self.sitting, self.question, response, time.monotonic() - self._asked_at)
        self._answered = True

    def _follow_answer(self) -> None:
        self.hold()
        answer = self.sitting.answers[-1]
        self.answering.reveal(answer.response or (), answer.correct)
        self._content.add(*self._posed.explanation())
        self.keep_in_view(self._content.children[0])
        self._offer_to_go_on(_verdict(answer))
        if (sitting := self.sitting).finished:
            self._visit.syncer.soon()
        else:
            Clock.schedule_once(lambda _dt: get_ready(sitting), _ONCE_DRAWN)

    def _offer_to_go_on(self, *above: Row) -> None:
        self._next.text = _("See my result") if self.sitting.finished else _("Next question")
        self.set_actions(*above, self._next)

    def _go_on(self) -> None:
        if self.sitting.finished:
            screen = result.ResultScreen(self._visit, self._study, self.sitting, self._study.close(self.sitting))
            self._visit.navigator.replace(screen)
        elif self._answered:
            self._ask()

    def _open_report(self) -> None:
        self._visit.navigator.open(ReportScreen(self._visit.navigator, self._answered, self._send_report))

    def _send_report(self, problem: Problem, note: str) -> None:
        self.sitting = self._study.report(self.sitting, self.question, problem, note)
        if self._answered:
            self._report.text, self._report.disabled = _("Thanks for telling us."), True
        else:
            self._ask(_("Thanks for telling us."))
        self._visit.syncer.soon()


def _set_aside(turn: Turn) -> str:
    if turn.undownloaded:
        return _("A question was left out: its picture is not downloaded yet.")
    return _("A question could not be shown, so it does not count.") if turn.faulty else ""


def _verdict(answer: Answer) -> Row:
    colour = PALETTE.right if answer.correct else PALETTE.muted if answer.skipped else PALETTE.wrong
    icon = Icon("tick" if answer.correct else "chevron" if answer.skipped else "cross", colour)
    return Row(icon, Text(verdict(answer), TYPE.question, colour, bold=True), spacing=dp(6), padding=(0, 0, 0, dp(6)))
