"""Past sittings, the latest first, and each one's questions with the student's answers."""

from collections.abc import Iterator
from functools import partial

from kivy.metrics import dp
from kivy.uix.widget import Widget

from mobile_app.device.study import Study
from mobile_app.kivy_app.navigation import Screen
from mobile_app.kivy_app.screens.steady import SteadyScreen
from mobile_app.kivy_app.theme import PALETTE, Colour
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.answering import Posed
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card, Column, Row
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.listing import caption, link
from mobile_app.kivy_app.widgets.long_list import LongList
from mobile_app.kivy_app.widgets.meter import Steps
from mobile_app.kivy_app.widgets.richtext import Text
from mobile_app.kivy_app.widgets.tiles import signpost
from mobile_app.screens.progress_wording import sitting_facts, sitting_title, verdict_on
from notions.course.outline import Outline
from notions.course.question import Question
from notions.language import _
from notions.learner.brief import Purpose
from notions.learner.progress import PastSitting, question_of
from notions.learner.records import Answer
from notions.quiz.taking_tests import is_held_back

_FIRST_READ = 20  # sittings; twice as many each time that the list runs out


class PastScreen(Screen):
    def __init__(self, visit: Visit, study: Study) -> None:
        super().__init__(_("My past quizzes"), visit.navigator.back)
        self._visit, self._study = visit, study

    def refresh(self) -> None:
        if not self.has_changed(learner := self._study.learner):
            return
        outline = learner.release.outline
        self.body.clear_widgets()
        cards = LongList(self._card(past, outline) for past in self._sittings())
        self.add(cards if cards.children else Text(_("Take a quiz, and you can look back at your answers here.")))

    def _sittings(self) -> Iterator[PastSitting]:
        done, most = 0, _FIRST_READ
        while len(found := self._study.past_sittings(most)) == most:
            yield from found[done:]
            done, most = most, 2 * most
        yield from found[done:]

    def _card(self, past: PastSitting, outline: Outline) -> Widget:
        if is_held_back(past):
            return signpost("lock", _("Your test"), _("Not finished"))
        marks = Column(Steps([_mark(answer)[1] for answer in past.answers]), padding=(0, dp(4), 0, 0))
        words = sitting_facts(past, self._study.clock())
        return link(sitting_title(past, outline), partial(self._open, past), caption(words), marks)

    def _open(self, past: PastSitting) -> None:
        from mobile_app.kivy_app.screens.marks import MarksScreen

        if past.purpose is Purpose.TEST:
            self._visit.navigator.open(MarksScreen(self._visit, self._study, past.answers[0].sitting))
        else:
            self._visit.navigator.open(PastSittingScreen(self._visit, self._study, past))


class PastSittingScreen(SteadyScreen):
    """A question at a time, as the quiz showed it once it was answered."""

    def __init__(self, visit: Visit, study: Study, past: PastSitting) -> None:
        self._visit, self._release, self._answers = visit, study.release, past.answers
        super().__init__(sitting_title(past, self._release.outline), visit.navigator.back)
        self._turn_to(0)

    def _turn_to(self, number: int) -> None:
        self.hold()
        answer, count = self._answers[number], len(self._answers)
        icon, ink, verdict = _mark(answer)
        self.body.clear_widgets()
        self.add(
            Steps([PALETTE.primary if n <= number else PALETTE.line for n in range(count)]),
            caption(_("Question {number} of {count}").format(number=number + 1, count=count)),
            Row(Icon(icon, ink), Text(verdict, color=ink, bold=True), spacing=dp(6)),
        )
        if question := question_of(answer, self._release):
            self.add(*self._as_answered(question, answer))
        else:
            self.add(Card(Text(_("This question has since been changed or taken out of the course."))))
        onward = (_("Next"), partial(self._turn_to, number + 1))
        words, action = onward if number + 1 < count else (_("Done"), self._visit.navigator.back)
        previous = QuietButton(_("Previous"), partial(self._turn_to, number - 1), disabled=not number)
        self.set_actions(Row(previous, PrimaryButton(words, action)))
        self.scroll.scroll_y = 1

    def _as_answered(self, question: Question, answer: Answer) -> list[Widget]:
        posed = Posed(self._release, question, answer.sitting)
        posed.answering.reveal(answer.response or (), answer.correct)
        return [posed.text, posed.answering, *posed.explanation()]


def _mark(answer: Answer) -> tuple[IconName, Colour, str]:
    if answer.correct:
        return "tick", PALETTE.right, verdict_on(answer)
    if answer.skipped:
        return "chevron", PALETTE.muted, verdict_on(answer)
    return "cross", PALETTE.wrong, verdict_on(answer)
