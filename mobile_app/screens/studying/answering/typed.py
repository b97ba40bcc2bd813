"""Questions whose answer is typed."""

from collections.abc import Iterator
from dataclasses import replace

from mobile_app.screens.blocks import Block, Field, Marked, Words, caption, some
from mobile_app.screens.commands import Entered, text_of
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from mobile_app.screens.studying.answering.keypads import maths_keys, number_keys
from notions.course.grading import LONGEST_TYPED, Response
from notions.language import _


class Typed(Form):
    def field(self, name: str) -> Field:
        question, language = self.question, self.language
        words = Field(name, _("Type your answer"), "answer", longest=LONGEST_TYPED, language=language)
        if question.kind == "expression":
            keys, more = maths_keys(question, language)
            return replace(words, kind="maths", keys=keys, more_keys=more, more_label=_("More signs"))
        if question.kind != "numeric":
            return words
        return Field(name, self._number_label, "number", longest=LONGEST_TYPED, keys=number_keys(question, language))

    def inputs(self, name: str) -> tuple[Block, ...]:
        return (self.field(name),)

    def response(self, name: str, entered: Entered) -> Response:
        return (text_of(entered, name).strip(),)

    def entry(self, name: str, response: Response) -> Entered:
        return {name: response}

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        for typed in response:
            yield Marked(typed, verdict(correct), some(caption(_(YOURS))))
        if not correct:
            yield Marked(self._key, verdict(True), some(caption(_(KEY))), was_missed=True)

    def said(self, response: Response | None) -> list[Words]:
        return [self._key] if response is None else list(response)

    @property
    def _key(self) -> str:
        from notions.course.typed.keys import written_key  # the app starts without the marker

        return written_key(self.question, self.question.choices[0].text, self.language)

    @property
    def _number_label(self) -> str:
        marking = self.question.marking
        if marking.unit_required:
            return _("Type a number and its unit")
        return _("Type a number, in {unit}").format(unit=marking.unit) if marking.unit else _("Type a number")
