"""Recall cards. The student thinks of the answer, turns the card, and says whether they knew it."""

from collections.abc import Iterator

from mobile_app.screens.blocks import Block, Marked, Text, Words
from mobile_app.screens.commands import Entered, text_of
from mobile_app.screens.studying.answering.form import Form
from notions.course.grading import FORGOT, KNEW, Response
from notions.errors import Refused
from notions.language import _


class Recalled(Form):
    def inputs(self, name: str) -> tuple[Block, ...]:
        return (Text(_("Think of the answer, then turn the card."), "caption"),)

    def response(self, name: str, entered: Entered) -> Response:
        if (said := (text_of(entered, name),)) not in (KNEW, FORGOT):
            raise Refused(_("Turn the card, and say whether you knew it."))
        return said

    def entry(self, name: str, response: Response) -> Entered:
        return {name: response}

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        yield Marked(self.said(None)[0], None, was_missed=True)

    def said(self, response: Response | None) -> list[Words]:
        return [self.passage(self.question.choices[0].text)]
