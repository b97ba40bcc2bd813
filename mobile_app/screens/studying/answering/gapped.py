"""A text with gaps. Each is asked and marked as the small question that it is."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from mobile_app.screens.blocks import Block, Marked, Pairs, Words
from mobile_app.screens.commands import Entered
from mobile_app.screens.studying.answering.form import Form
from mobile_app.screens.studying.answering.picked import Picked
from mobile_app.screens.studying.answering.typed import Typed
from notions.course.grading import Response, is_correct
from notions.course.question import TYPED_KINDS
from notions.errors import Refused
from notions.language import N_, _

_FILL_THEM = N_("Fill every gap, or skip the question.")


class Gapped(Form):
    @cached_property
    def _gaps(self) -> dict[int, Picked | Typed]:
        return {
            number: (Typed if gap.kind in TYPED_KINDS else Picked)(
                self.release, replace(gap, chapter=self.question.chapter), f"{self.seed}/{number}"
            )
            for number, gap in enumerate(self.question.gaps, 1)
        }

    def inputs(self, name: str) -> tuple[Block, ...]:
        return tuple(self._input(name, number, gap) for number, gap in self._gaps.items())

    def response(self, name: str, entered: Entered) -> Response:
        try:
            response = tuple(gap.response(_name(name, number), entered)[0] for number, gap in self._gaps.items())
        except Refused as error:
            raise Refused(_(_FILL_THEM)) from error
        if not all(response):
            raise Refused(_(_FILL_THEM))
        return response

    def entry(self, name: str, response: Response) -> Entered:
        entries = (gap.entry(_name(name, number), response[number - 1 : number]) for number, gap in self._gaps.items())
        return {name: values for entry in entries for name, values in entry.items()}

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        for number, gap in self._gaps.items():
            given = response[number - 1 : number]
            marked = gap.marked(given, correct or is_correct(gap.question, given, self.language))
            # The wrong choice comes before the right one, wherever it stood.
            for each in sorted((each for each in marked if each.verdict), key=lambda each: each.was_missed):
                yield replace(each, letter=str(number))

    def said(self, response: Response | None) -> list[Words]:
        return [words for n, gap in self._gaps.items() for words in gap.said(response and response[n - 1 : n])]

    def _input(self, name: str, number: int, gap: Picked | Typed) -> Block:
        label = _("Gap {number}").format(number=number)
        if isinstance(gap, Picked):
            return Pairs(f"{name}-{number}", (label,), gap.options)
        return replace(gap.field(_name(name, number)), title=label)


def _name(name: str, number: int) -> str:
    """As `Pairs` enters the match of its first prompt."""
    return f"{name}-{number}-0"
