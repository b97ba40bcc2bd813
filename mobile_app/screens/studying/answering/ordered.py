"""Questions whose items are put in order."""

from collections.abc import Iterator
from functools import cached_property

from mobile_app.screens.blocks import Block, Listed, Marked, Order, Words
from mobile_app.screens.commands import Entered, text_of
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from notions.course.grading import Response
from notions.course.question import Choice
from notions.errors import Refused
from notions.language import _
from notions.quiz.choice_order import shown_items


class Ordered(Form):
    @cached_property
    def _shown(self) -> list[Choice]:
        return shown_items(self.question, self.rng)

    def inputs(self, name: str) -> tuple[Block, ...]:
        typing = _("Number them from 1 to {count}.").format(count=len(self._shown))
        tapping = _("Pick them in order, from the first. Pick one again to take it back.")
        return (Order(name, tuple(self.passage(item.text) for item in self._shown), tapping, typing),)

    def response(self, name: str, entered: Entered) -> Response:
        placed = {text_of(entered, f"{name}-{number}").strip(): item for number, item in enumerate(self._shown)}
        places = [str(place + 1) for place in range(len(self._shown))]
        if placed.keys() != set(places):
            raise Refused(_("Give each one a place of its own, or skip the question."))
        return tuple(placed[place].id for place in places)

    def entry(self, name: str, response: Response) -> Entered:
        return {f"{name}-{number}": [str(response.index(item.id) + 1)] for number, item in enumerate(self._shown)}

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        if response:
            yield Marked(_(YOURS), verdict(correct), self._numbered(response))
        if not correct:
            yield Marked(_(KEY), verdict(True), self._numbered(None), was_missed=True)

    def said(self, response: Response | None) -> list[Words]:
        items = {item.id: item for item in self.question.choices}
        return [self.passage(items[id].text) for id in (items if response is None else response) if id in items]

    def _numbered(self, response: Response | None) -> tuple[Block, ...]:
        return (Listed(tuple(self.said(response)), is_numbered=True),)
