"""The questions of a test: a timer if it has one, and no verdict until the end."""

from contextlib import suppress

from kivy.clock import Clock
from kivy.metrics import dp

from mobile_app.device.study import Study
from mobile_app.kivy_app.screens.marks import MarksScreen
from mobile_app.kivy_app.screens.quiz import QuizScreen
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, TYPE
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Column, Row
from mobile_app.kivy_app.widgets.icons import Icon
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import banner
from mobile_app.screens.quiz_wording import hand_in_warning
from mobile_app.screens.task_wording import time_left
from notions.errors import Refused
from notions.language import _
from notions.quiz.sitting import Sitting
from notions.quiz.taking_tests import GRACE

_TICK = 0.25  # seconds
_HURRY = 60.0


class TestingScreen(QuizScreen):
    def __init__(self, visit: Visit, study: Study, sitting: Sitting) -> None:
        self._ticking = Clock.create_trigger(self._tick, _TICK, interval=True)
        self._timer = Text("", TYPE.caption, bold=True)
        self._dial = Icon("clock", side=20)
        self._countdown = Column()
        super().__init__(visit, study, study.keep_time(sitting))
        if sitting.brief.seconds is not None and not self.sitting.finished:
            self._countdown.add(Row(self._dial, self._timer, spacing=dp(6)))
            self.title.most_lines = 1
            self.bar.remove_widget(self.title)
            self.bar.add(Column(self.title, self._countdown, spacing=0))
            self._tick()

    def on_parent(self, *_: object) -> None:
        super().on_parent()
        if self.parent:
            self._ticking()
        else:
            self._ticking.cancel()

    def _tick(self, *_: object) -> None:
        if not self.get_root_window() and self.parent:  # the app has stopped
            self._ticking.cancel()
        elif (left := self._study.time_left(self.sitting)) is not None:
            self._timer.text = time_left(left)
            self._timer.color = self._dial.color = PALETTE.wrong if left <= _HURRY else PALETTE.primary
            if left <= 0 and self.parent:
                self._stop(in_time=left > -GRACE)

    def _stop(self, *, in_time: bool) -> None:
        if in_time and (response := self.answering.response):
            with suppress(Refused):
                self._record(response)
        self.sitting = self._study.hand_in(self.sitting)
        self._ask()

    def _follow_answer(self) -> None:
        self.sitting = self._study.keep_time(self.sitting)
        self._ask()

    def _show_end(self, notice: str) -> None:
        self._visit.syncer.soon()
        self._countdown.clear_widgets()
        if window := self.get_root_window():
            window.release_all_keyboards()
        in_time = self.sitting.stopped is None
        cheer = Column(
            Icon("flag" if in_time else "clock", PALETTE.primary, 72),
            Text(_("All done!") if in_time else _("Time is up"), TYPE.title, bold=True, align="center"),
            Text(_("Your answers are saved."), color=PALETTE.muted, align="center"),
            padding=(0, dp(64), 0, 0),
        )
        self.body.clear_widgets()
        self.add(caption(notice), cheer)
        self._offer_to_go_on()

    def _go_on(self) -> None:
        self._visit.navigator.replace(marks_screen(self._visit, self._study, self.sitting))


def marks_screen(visit: Visit, study: Study, sitting: Sitting) -> MarksScreen:
    study.close(sitting)
    return MarksScreen(visit, study, sitting.id, just_taken=True)


class HandInScreen(SteadyScreen):
    def __init__(self, visit: Visit, study: Study, sitting: Sitting) -> None:
        super().__init__(sitting.brief.title, visit.navigator.back)
        self._visit, self._study, self._sitting = visit, study, sitting
        self.add(banner("", _("Stop here?"), hand_in_warning(sitting)))
        self.set_actions(PrimaryButton(_("Go back"), visit.navigator.back), QuietButton(_("Hand in"), self._hand_in))

    def _hand_in(self) -> None:
        sitting = self._study.hand_in(self._sitting)
        self._visit.syncer.soon()
        self._visit.navigator.replace(marks_screen(self._visit, self._study, sitting))
