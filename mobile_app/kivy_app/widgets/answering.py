"""How each kind of question is answered, and how its key is then shown."""

import random
from collections.abc import Callable
from functools import partial

from kivy.metrics import dp, sp
from kivy.uix.widget import Widget

from mobile_app.kivy_app.display import on_phone
from mobile_app.kivy_app.theme import GAP, MARGIN, PALETTE, TYPE, Colour
from mobile_app.kivy_app.widgets.cards import Card, Column, Row, TapCard
from mobile_app.kivy_app.widgets.fields import TextField
from mobile_app.kivy_app.widgets.icons import Icon, IconName
from mobile_app.kivy_app.widgets.keypad import Keypad
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.page import keep_in_view
from mobile_app.kivy_app.widgets.richtext import RichText, Text
from mobile_app.screens.quiz_wording import choice_note, truth, typed_key
from notions.course.grading import LONGEST_TYPED, Response, pairing
from notions.course.numbers import decimal_mark
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.course.release import Release
from notions.language import _
from notions.quiz.choice_order import letter_of, shown_choices, shown_matches

Show = Callable[[str], RichText]  # typesets some of the question's Markdown


class Answering(Column):
    """`response` is empty until it is complete, and `on_change` is called whenever it may have changed."""

    def __init__(self, question: Question, on_change: Callable[[], object]) -> None:
        super().__init__(spacing=dp(8))
        self.question = question
        self.on_change = on_change

    @property
    def response(self) -> Response:
        raise NotImplementedError

    def reveal(self, response: Response, correct: bool) -> None:
        raise NotImplementedError


class _Option(TapCard):
    """An icon, a letter if the choices have them, and words that more can be added under."""

    def __init__(
        self, content: Widget, icon: IconName = "", on_tap: Callable[[], object] | None = None, letter: str = ""
    ) -> None:
        self.icon = Icon(icon, PALETTE.outline)
        self.words = Column(content, spacing=dp(4), pos_hint={"center_y": 0.5})
        super().__init__(
            self.icon,
            *([_letter(letter)] if letter else []),
            self.words,
            on_tap=on_tap,
            orientation="horizontal",
            padding=(dp(GAP), dp(GAP), dp(MARGIN), dp(GAP)),
            border=PALETTE.outline,
        )

    def look(self, icon: IconName, ink: Colour, fill: Colour) -> None:
        self.icon.name, self.icon.color, self.border, self.fill = icon, ink, ink, fill

    def select(self, selected: bool, icon: IconName) -> None:
        if selected:
            self.look(icon, PALETTE.primary, PALETTE.primary_soft)
        else:
            self.look(icon, PALETTE.outline, PALETTE.surface)

    def mark(self, right: bool, *notes: Widget) -> "_Option":
        self.disabled = True
        self.words.add(*notes)
        if right:
            self.look("tick", PALETTE.right, PALETTE.right_soft)
        else:
            self.look("cross", PALETTE.wrong, PALETTE.wrong_soft)
        return self


def _letter(letter: str) -> Text:
    text = Text(letter, bold=True, size_hint_x=None, pos_hint={"center_y": 0.5})
    text.width = sp(text.font_size)
    return text


class Picking(Answering):
    """Single choice and true/false have round marks; multiple choice has square ones."""

    def __init__(self, question: Question, show: Show, rng: random.Random, on_change: Callable[[], object]) -> None:
        super().__init__(question, on_change)
        self._show = show
        self._picked: set[str] = set()
        self._several = question.kind == "multiple"
        self._icons: tuple[IconName, IconName] = ("box", "box_on") if self._several else ("ring", "ring_on")
        self.options = {
            choice: _Option(
                self._label(choice), self._icons[0], partial(self._pick, choice), letter_of(question, choice)
            )
            for choice in shown_choices(question, rng)
        }
        self._hint = [caption(_("Pick all the right answers."))] if self._several else []
        self.add(*self._hint, *self.options.values())

    @property
    def response(self) -> Response:
        return tuple(sorted(self._picked))

    def reveal(self, response: Response, correct: bool) -> None:
        self.clear_widgets(self._hint)
        # "Both A and B" and "all of the above" mean nothing without the others.
        keep_all = self.question.order == "lettered" or any(choice.pinned for choice in self.options)
        for choice, option in self.options.items():
            picked = choice.id in response
            if picked or choice.correct:
                note = [] if correct else [caption(choice_note(self.question, picked=picked, answered=bool(response)))]
                option.mark(
                    choice.correct, *note, *([self._show(choice.feedback)] if picked and choice.feedback else [])
                )
            elif keep_all:
                option.disabled = True
                option.look("", PALETTE.line, PALETTE.surface)
            else:
                self.remove_widget(option)

    def _label(self, choice: Choice) -> RichText:
        if self.question.kind == "truefalse":
            return Text(truth(choice.text))
        return self._show(choice.text)

    def _pick(self, choice: Choice) -> None:
        self._picked = self._picked ^ {choice.id} if self._several else {choice.id}
        for each, option in self.options.items():
            picked = each.id in self._picked
            option.select(picked, self._icons[picked])
        self.on_change()


class Typing(Answering):
    """Short texts, and numbers, which have a keypad in place of the phone's keyboard."""

    def __init__(
        self, question: Question, language: str, on_change: Callable[[], object], on_submit: Callable[[], object]
    ) -> None:
        super().__init__(question, on_change)
        self._language = language
        numeric = question.kind == "numeric"
        self.field = TextField(
            _("Type a number") if numeric else _("Type your answer"),
            on_submit=on_submit,
            keyboard_suggestions=False,  # they would spell the answer
            keyboard_mode="managed" if numeric and on_phone() else "auto",
            unfocus_on_touch=not numeric,
            input_filter=self._within_limit,
        )
        self.field.bind(text=lambda *_: on_change())
        self.keypad = Keypad(self.field, decimal_mark(language)) if numeric else None
        self.add(self.field, *filter(None, [self.keypad]))

    @property
    def response(self) -> Response:
        typed = self.field.text.strip()
        return (typed,) if typed else ()

    def reveal(self, response: Response, correct: bool) -> None:
        self.field.input.focus = False
        self.clear_widgets()
        self.add(*(_Option(Text(typed)).mark(correct, caption(_("Your answer"))) for typed in response))
        if not correct:
            key = typed_key(self.question, self._language)
            self.add(_Option(Text(key)).mark(True, caption(_("Right answer"))))

    def _within_limit(self, typed: str, _from_undo: bool) -> str:
        return typed[: max(0, LONGEST_TYPED - len(self.field.text))]


class Matching(Answering):
    """One prompt at a time is open, with the matches under it. Picking one closes it and opens the next."""

    def __init__(self, question: Question, show: Show, rng: random.Random, on_change: Callable[[], object]) -> None:
        super().__init__(question, on_change)
        self._show = show
        self._given: dict[Choice, Choice] = {}
        self._open: Choice | None = None
        self.prompts = {c: _Option(show(c.text), on_tap=partial(self._toggle, c)) for c in question.choices}
        self.matches = {
            c.match: _Option(show(c.match), on_tap=partial(self._give, c)) for c in shown_matches(question, rng)
        }
        self._drawer = Column(*self.matches.values(), spacing=dp(6), padding=(dp(2 * GAP), 0, 0, dp(6)))
        self.add(caption(_("Pick what goes with each card.")), *self.prompts.values())
        self._toggle(question.choices[0])

    @property
    def response(self) -> Response:
        complete = len(self._given) == len(self.prompts)
        return tuple(pairing(prompt, match) for prompt, match in self._given.items()) if complete else ()

    def reveal(self, response: Response, correct: bool) -> None:
        self.clear_widgets()
        for prompt in self.question.choices:
            right = pairing(prompt, prompt) in response
            notes: list[Widget] = [self._arrow_to(prompt.match)]
            if not right:
                given = [match for match in self.question.choices if pairing(prompt, match) in response][:1]
                notes = [part for match in given for part in (caption(_("Your answer")), self._show(match.match))]
                notes += [caption(_("Right answer")), self._show(prompt.match)]
            self.add(_Option(self._show(prompt.text)).mark(right, *notes))

    def _arrow_to(self, source: str) -> Row:
        return Row(Icon("arrow", PALETTE.muted, side=18), self._show(source), spacing=dp(6))

    def _toggle(self, prompt: Choice | None) -> None:
        self._open = None if prompt is self._open else prompt
        self.remove_widget(self._drawer)
        for each, option in self.prompts.items():
            option.select(each is self._open, "down" if each is self._open else "chevron")
        if self._open:
            given, card = self._given.get(self._open), self.prompts[self._open]
            for match, option in self.matches.items():
                picked = given is not None and given.match == match
                option.select(picked, "ring_on" if picked else "ring")
            self.add_widget(self._drawer, index=self.children.index(card))
            keep_in_view(card, self._drawer)

    def _give(self, match: Choice) -> None:
        if prompt := self._open:
            self._given[prompt] = match
            words = self.prompts[prompt].words
            words.clear_widgets(words.children[:-1])
            words.add(self._arrow_to(match.match))
            self._toggle(next((each for each in self.prompts if each not in self._given), None))
            self.on_change()


class Posed:
    """A question's widgets. Its choices come in the same order whenever that sitting is shown."""

    def __init__(
        self,
        release: Release,
        question: Question,
        sitting: str,
        on_change: Callable[[], object] = lambda: None,
        on_submit: Callable[[], object] = lambda: None,
    ) -> None:
        self._release, self._question = release, question
        self.text = self._show(question.text, TYPE.question)
        self.answering: Answering
        if question.kind in TYPED_KINDS:
            self.answering = Typing(question, release.outline.language, on_change, on_submit)
        else:
            kind = Matching if question.kind == "matching" else Picking
            self.answering = kind(question, self._show, random.Random(f"{sitting}/{question.id}"), on_change)

    def explanation(self) -> list[Card]:
        source = self._question.explanation
        return [Card(caption(_("Why")), self._show(source), spacing=dp(4))] if source else []

    def _show(self, source: str, size: float | None = None) -> RichText:
        typeset = self._release.text(self._question.chapter).typeset
        return RichText(typeset.documents[source], typeset.pictures, self._release.media, size)
