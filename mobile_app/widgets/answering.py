"""How each kind of question is answered, and how its key is then shown."""

import random
from collections.abc import Callable
from functools import partial

from kivy.metrics import dp

from mobile_app.theme import PALETTE, Colour
from mobile_app.widgets.cards import Column, Row, TapCard
from mobile_app.widgets.fields import TextField
from mobile_app.widgets.icons import Icon, IconName
from mobile_app.widgets.listing import caption
from mobile_app.widgets.richtext import RichText, Text
from notions.grading import Response, pairing
from notions.numbers import decimal_mark
from notions.question import Choice, Question

Show = Callable[[str], RichText]  # typesets some of the question's Markdown

LONGEST_TYPED = 200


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
    def __init__(self, content: RichText, on_tap: Callable[[], object]) -> None:
        self.icon = Icon("")
        self.words = Column(content, spacing=dp(4))
        super().__init__(Row(self.words, self.icon, spacing=dp(4)), on_tap=on_tap, border=PALETTE.outline)

    def look(self, icon: IconName, ink: Colour, fill: Colour) -> None:
        self.icon.name, self.icon.color, self.border, self.fill = icon, ink, ink, fill

    def select(self, selected: bool) -> None:
        if selected:
            self.look("dot", PALETTE.primary, PALETTE.primary_soft)
        else:
            self.look("", PALETTE.outline, PALETTE.surface)

    def mark(self, right: bool) -> None:
        if right:
            self.look("tick", PALETTE.right, PALETTE.right_soft)
        else:
            self.look("cross", PALETTE.wrong, PALETTE.wrong_soft)


class Picking(Answering):
    """Single choice, multiple choice and true/false."""

    def __init__(self, question: Question, show: Show, rng: random.Random, on_change: Callable[[], object]) -> None:
        super().__init__(question, on_change)
        self._show = show
        self._picked: set[str] = set()
        choices = (
            question.choices if question.kind == "truefalse" else rng.sample(question.choices, len(question.choices))
        )
        self.options = {c: _Option(show(c.text), partial(self._pick, c)) for c in choices}
        if question.kind == "multiple":
            self.add(caption("Pick all that apply."))
        self.add(*self.options.values())

    @property
    def response(self) -> Response:
        return tuple(sorted(self._picked))

    def reveal(self, response: Response, correct: bool) -> None:
        for choice, option in self.options.items():
            picked = choice.id in response
            if not (picked or choice.correct):
                self.remove_widget(option)
                continue
            option.disabled = True
            option.mark(choice.correct)
            if not correct:
                missed = "You missed this one" if self.question.kind == "multiple" and response else "Right answer"
                option.words.add(caption("Your answer" if picked else missed))
            if picked and choice.feedback:
                option.words.add(self._show(choice.feedback))

    def _pick(self, choice: Choice) -> None:
        self._picked = self._picked ^ {choice.id} if self.question.kind == "multiple" else {choice.id}
        for each, option in self.options.items():
            option.select(each.id in self._picked)
        self.on_change()


class Typing(Answering):
    """Numbers and short texts."""

    def __init__(
        self, question: Question, language: str, on_change: Callable[[], object], on_submit: Callable[[], object]
    ) -> None:
        super().__init__(question, on_change)
        self._language = language
        self.field = TextField(
            "Type a number" if question.kind == "numeric" else "Type your answer", on_submit=on_submit
        )
        self.field.bind(text=lambda *_: on_change())
        self.add(self.field)

    @property
    def response(self) -> Response:
        typed = self.field.text.strip()[:LONGEST_TYPED]
        return (typed,) if typed else ()

    def reveal(self, response: Response, correct: bool) -> None:
        self.field.input.focus = False
        self.clear_widgets()
        key = self.question.choices[0].text
        if self.question.kind == "numeric":
            key = key.replace(".", decimal_mark(self._language)).replace("-", "−")
        shown = [(typed, "Your answer", correct) for typed in response] + [(key, "Right answer", True)] * (not correct)
        for text, label, right in shown:
            option = _Option(Text(text), lambda: None)
            option.disabled = True
            option.mark(right)
            option.words.add(caption(label))
            self.add(option)


class Matching(Answering):
    """One prompt is active at a time; tapping a match gives it to that prompt and moves on."""

    def __init__(self, question: Question, show: Show, rng: random.Random, on_change: Callable[[], object]) -> None:
        super().__init__(question, on_change)
        self._show = show
        self._given: dict[Choice, Choice] = {}
        self._active = question.choices[0]
        self.prompts = {c: _Option(show(c.text), partial(self._activate, c)) for c in question.choices}
        distinct = list({choice.match: choice for choice in question.choices}.values())
        self.matches = {
            c.match: _Option(show(c.match), partial(self._give, c)) for c in rng.sample(distinct, len(distinct))
        }
        left, right = (
            Column(*options.values(), spacing=dp(8), pos_hint={"top": 1}) for options in (self.prompts, self.matches)
        )
        for option in (*self.prompts.values(), *self.matches.values()):
            option.icon.width = 0
        self.add(caption("For each card on the left, tap its match on the right."), Row(left, right, spacing=dp(8)))
        self._activate(self._active)

    @property
    def response(self) -> Response:
        complete = len(self._given) == len(self.prompts)
        return tuple(pairing(prompt, match) for prompt, match in self._given.items()) if complete else ()

    def reveal(self, response: Response, correct: bool) -> None:
        self.clear_widgets()
        for prompt in self.question.choices:
            option = _Option(self._show(prompt.text), lambda: None)
            option.disabled = True
            option.mark(pairing(prompt, prompt) in response)
            given = [match for match in self.question.choices if pairing(prompt, match) in response][:1]
            if given and given[0].match != prompt.match:
                option.words.add(self._labelled("Your answer", given[0].match))
            option.words.add(self._labelled("Goes with", prompt.match))
            self.add(option)

    def _labelled(self, label: str, source: str) -> Row:
        return Row(caption(label), self._show(source))

    def _activate(self, prompt: Choice) -> None:
        self._active = prompt
        for each, option in self.prompts.items():
            option.select(each is prompt)
            option.icon.name = ""

    def _give(self, match: Choice) -> None:
        self._given[self._active] = match
        words, given = self.prompts[self._active].words, self._show(match.match)
        given.color = PALETTE.primary
        words.clear_widgets(words.children[:-1])
        words.add(given)
        self._activate(next((prompt for prompt in self.prompts if prompt not in self._given), self._active))
        self.on_change()
