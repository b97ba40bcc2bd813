"""Questions whose answer is typed."""

from collections.abc import Iterator

from mobile_app.screens.blocks import ERASE, Block, Field, Marked, Words, caption, some
from mobile_app.screens.commands import Entered, text_of
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from notions.course.grading import LONGEST_TYPED, Response
from notions.course.numbers import decimal_mark
from notions.language import _


class Typed(Form):
    def field(self, name: str) -> Field:
        if self.question.kind != "numeric":
            return Field(name, _("Type your answer"), "answer", longest=LONGEST_TYPED, language=self.language)
        # The space is for mixed numbers, such as 1 1/2.
        keys = "12345", "67890", f"−{decimal_mark(self.language)}/ {ERASE}"
        return Field(name, _("Type a number"), "number", longest=LONGEST_TYPED, keys=keys)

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
        key = self.question.choices[0].text
        if self.question.kind == "numeric":
            return key.replace(".", decimal_mark(self.language)).replace("-", "−")
        return key
