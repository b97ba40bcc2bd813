"""Matching questions."""

from collections.abc import Iterator
from functools import cached_property

from mobile_app.screens.blocks import Block, Marked, Option, Pairs, Passage, Text, Words
from mobile_app.screens.commands import Entered
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from notions.course.grading import Response, pairing
from notions.course.question import Choice
from notions.errors import Refused
from notions.language import N_, _
from notions.quiz.choice_order import shown_matches

_PAIR_THEM = N_("Pick what goes with each card.")


class Paired(Form):
    @cached_property
    def _matches(self) -> dict[str, Choice]:
        return {str(place): each for place, each in enumerate(shown_matches(self.question, self.rng))}

    def inputs(self, name: str) -> tuple[Block, ...]:
        prompts = tuple(self.passage(choice.text) for choice in self.question.choices)
        matches = tuple(Option(place, self.passage(each.match)) for place, each in self._matches.items())
        return Text(_(_PAIR_THEM), "caption"), Pairs(name, prompts, matches)

    def response(self, name: str, entered: Entered) -> Response:
        pairs = []
        for number, prompt in enumerate(self.question.choices):
            picked = [each for place, each in self._matches.items() if place in entered.get(f"{name}-{number}", ())]
            if len(picked) != 1:
                raise Refused(_(_PAIR_THEM))
            pairs.append(pairing(prompt, picked[0]))
        return tuple(sorted(pairs))

    def entry(self, name: str, response: Response) -> Entered:
        return {
            f"{name}-{number}": [place for place, match in self._matches.items() if pairing(prompt, match) in response]
            for number, prompt in enumerate(self.question.choices)
        }

    def marked(self, response: Response, correct: bool) -> Iterator[Marked]:
        for prompt in self.question.choices:
            notes = [part for each in self._given(prompt, response) for part in (Text(_(YOURS), "caption"), each)]
            if not (right := pairing(prompt, prompt) in response):
                notes += [Text(_(KEY), "caption"), self.passage(prompt.match)]
            shown = verdict(right) if response else None
            yield Marked(self.passage(prompt.text), shown, tuple(notes), was_missed=not right)

    def said(self, response: Response | None) -> list[Words]:
        return [
            words
            for prompt in self.question.choices
            for match in ([self.passage(prompt.match)] if response is None else self._given(prompt, response))
            for words in (self.passage(prompt.text), match)
        ]

    def _given(self, prompt: Choice, response: Response) -> list[Passage]:
        return [self.passage(each.match) for each in self._matches.values() if pairing(prompt, each) in response][:1]
