"""A question as inputs, what was entered as a response, and the feedback on it.

Before the answer, no block holds a key. Choices go by where they stand: their ids are digests of their words, and those
of a match would show which prompt it was written beside.
"""

import random
from collections.abc import Iterator, Sequence

from mobile_app.screens.blocks import (
    ERASE,
    Block,
    Field,
    Marked,
    Option,
    Options,
    Pairs,
    Passage,
    Text,
    Verdict,
    Words,
    caption,
    card,
    some,
)
from mobile_app.screens.commands import Entered, text_of
from notions.course.grading import LONGEST_TYPED, Response, pairing
from notions.course.numbers import decimal_mark
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.course.release import Release
from notions.errors import Refused
from notions.language import N_, _
from notions.learner.records import Answer
from notions.quiz.choice_order import letter_of, shown_choices, shown_matches

_PAIR_THEM, _YOURS, _KEY = N_("Pick what goes with each card."), N_("Your answer"), N_("Right answer")


def verdict_on(answer: Answer) -> Verdict:
    return Verdict("muted", _("Skipped")) if answer.skipped else _verdict(answer.correct)


def _verdict(right: bool) -> Verdict:
    return Verdict("right", _("Right!")) if right else Verdict("wrong", _("Not quite"))


class Posed:
    """One question in one sitting. `secret` fixes its order, which nobody without it can undo."""

    def __init__(self, release: Release, question: Question, secret: str) -> None:
        self._release, self._question = release, question
        shown = shown_matches if question.kind == "matching" else shown_choices
        self._options = shown(question, random.Random(f"{secret}/{question.id}"))

    def asking(self, name: str) -> tuple[Block, ...]:
        question = self._question
        if question.kind in TYPED_KINDS:
            return self._text, self._field(name)
        if question.kind == "matching":
            prompts = tuple(self._passage(choice.text) for choice in question.choices)
            matches = tuple(Option(str(place), self._passage(each.match)) for place, each in enumerate(self._options))
            return some(self._text, caption(_(_PAIR_THEM)), Pairs(name, prompts, matches))
        options = tuple(
            Option(str(place), self._label(choice), letter_of(question, choice))
            for place, choice in enumerate(self._options)
        )
        if question.kind == "multiple":
            return self._text, Options(name, _("Pick all the right answers."), options, "several")
        return self._text, Options(name, "", options)

    def response(self, name: str, entered: Entered) -> Response:
        """Raises `Refused` if what was entered is no whole answer."""
        question = self._question
        if question.kind in TYPED_KINDS:
            return (text_of(entered, name).strip(),)
        if question.kind == "matching":
            picks = [self._picked(entered.get(f"{name}-{place}", ())) for place in range(len(question.choices))]
            if any(len(picked) != 1 for picked in picks):
                raise Refused(_(_PAIR_THEM))
            return tuple(
                sorted(pairing(prompt, match) for prompt, (match,) in zip(question.choices, picks, strict=True))
            )
        picked = self._picked(entered.get(name, ()))
        if not picked or (len(picked) > 1 and question.kind != "multiple"):
            raise Refused(_("Pick an answer, or skip the question."))
        return tuple(sorted(choice.id for choice in picked))

    def entry(self, name: str, response: Response) -> Entered:
        """What to enter to give that response."""
        if self._question.kind in TYPED_KINDS:
            return {name: response}
        options = list(enumerate(self._options))
        if self._question.kind != "matching":
            return {name: [str(place) for place, choice in options if choice.id in response]}
        return {
            f"{name}-{number}": [str(place) for place, match in options if pairing(prompt, match) in response]
            for number, prompt in enumerate(self._question.choices)
        }

    def answered(self, answer: Answer) -> tuple[Block, ...]:
        question, response = self._question, answer.response or ()
        if question.kind == "matching":
            marked: Iterator[Block] = (self._marked_pair(prompt, response) for prompt in question.choices)
        else:
            marked = self._marked_text(answer) if question.kind in TYPED_KINDS else self._marked_choices(answer)
        why = Passage(self._release, question.chapter, question.explanation, "explanation")
        return some(self._text, *marked, bool(question.explanation) and card(caption(_("Why")), why))

    @property
    def _text(self) -> Passage:
        return Passage(self._release, self._question.chapter, self._question.text, "question")

    def _field(self, name: str) -> Field:
        language = self._release.outline.language
        if self._question.kind != "numeric":
            return Field(name, _("Type your answer"), "answer", longest=LONGEST_TYPED, language=language)
        keys = "12345", "67890", f"−{decimal_mark(language)}/ {ERASE}"  # the space is for mixed numbers, such as 1 1/2
        return Field(name, _("Type a number"), "number", longest=LONGEST_TYPED, keys=keys)

    def _picked(self, values: Sequence[str]) -> list[Choice]:
        return [choice for place, choice in enumerate(self._options) if str(place) in values]

    def _marked_text(self, answer: Answer) -> Iterator[Block]:
        for typed in answer.response or ():
            yield Marked(typed, _verdict(answer.correct), some(caption(_(_YOURS))))
        if not answer.correct:
            key = self._question.choices[0].text
            if self._question.kind == "numeric":
                key = key.replace(".", decimal_mark(self._release.outline.language)).replace("-", "−")
            yield Marked(key, _verdict(True), some(caption(_(_KEY))))

    def _marked_choices(self, answer: Answer) -> Iterator[Block]:
        question, response = self._question, answer.response or ()
        # "Both A and B" and "all of the above" mean nothing without the others.
        keeps_all = question.order == "lettered" or any(choice.pinned for choice in self._options)
        missed = _("You missed this one") if question.kind == "multiple" and response else _(_KEY)
        for choice in self._options:
            picked, letter = choice.id in response, letter_of(question, choice)
            if picked or choice.correct:
                note = not answer.correct and caption(_(_YOURS) if picked else missed)
                feedback = picked and bool(choice.feedback) and self._passage(choice.feedback)
                yield Marked(self._label(choice), _verdict(choice.correct), some(note, feedback), letter)
            elif keeps_all:
                yield Marked(self._label(choice), None, letter=letter)

    def _marked_pair(self, prompt: Choice, response: Response) -> Marked:
        given = [each for each in self._question.choices if pairing(prompt, each) in response][:1]
        notes = [part for each in given for part in (Text(_(_YOURS), "caption"), self._passage(each.match))]
        if not (right := pairing(prompt, prompt) in response):
            notes += [Text(_(_KEY), "caption"), self._passage(prompt.match)]
        return Marked(self._passage(prompt.text), _verdict(right) if response else None, tuple(notes))

    def _label(self, choice: Choice) -> Words:
        truths = {"True": _("True"), "False": _("False")} if self._question.kind == "truefalse" else {}
        return truths.get(choice.text) or self._passage(choice.text)

    def _passage(self, source: str) -> Passage:
        return Passage(self._release, self._question.chapter, source)
