"""Questions whose choices are picked: one, several, or true or false."""

from collections.abc import Iterator
from functools import cached_property

from mobile_app.screens.blocks import Block, Marked, Option, Options, Words, caption, some
from mobile_app.screens.commands import Entered
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from notions.course.grading import Response
from notions.course.question import Choice
from notions.errors import Refused
from notions.language import _
from notions.quiz.choice_order import letter_of, shown_choices


class Picked(Form):
    @cached_property
    def _shown(self) -> list[Choice]:
        return shown_choices(self.question, self.rng)

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(
            Option(str(place), self._label(choice), letter_of(self.question, choice))
            for place, choice in enumerate(self._shown)
        )

    def inputs(self, name: str) -> tuple[Block, ...]:
        if self.question.kind == "multiple":
            return (Options(name, _("Pick all the right answers."), self.options, "several"),)
        return (Options(name, "", self.options),)

    def response(self, name: str, entered: Entered) -> Response:
        picked = [choice for place, choice in enumerate(self._shown) if str(place) in entered.get(name, ())]
        if not picked or (len(picked) > 1 and self.question.kind != "multiple"):
            raise Refused(_("Pick an answer, or skip the question."))
        return tuple(sorted(choice.id for choice in picked))

    def entry(self, name: str, response: Response) -> Entered:
        return {name: [str(place) for place, choice in enumerate(self._shown) if choice.id in response]}

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        question = self.question
        # "Both A and B" and "all of the above" mean nothing without the others.
        keeps_all = question.order == "lettered" or any(choice.pinned for choice in self._shown)
        missed = _("You missed this one") if question.kind == "multiple" and response else _(KEY)
        for choice in self._shown:
            picked, letter = choice.id in response, letter_of(question, choice)
            if picked or choice.correct:
                note = not correct and caption(_(YOURS) if picked else missed)
                feedback = picked and bool(choice.feedback) and self.passage(choice.feedback)
                yield Marked(self._label(choice), verdict(choice.correct), some(note, feedback), letter, not picked)
            elif keeps_all:
                yield Marked(self._label(choice), None, letter=letter)

    def said(self, response: Response | None) -> list[Words]:
        return [
            self._label(each) for each in self._shown if (each.correct if response is None else each.id in response)
        ]

    def _label(self, choice: Choice) -> Words:
        truths = {"True": _("True"), "False": _("False")} if self.question.kind == "truefalse" else {}
        return truths.get(choice.text) or self.passage(choice.text)
