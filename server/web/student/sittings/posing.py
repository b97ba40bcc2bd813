"""A question as a form, the form as a response, and the feedback on it.

Before the answer, a template gets only a `Posed`, which has no key in it. Choices are known by where they stand on the
page: their ids are digests of their words, and those of a match would show which prompt it was written beside.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.http import QueryDict
from django.utils.html import escape

from mobile_app.screens.quiz_wording import choice_note, truth, typed_key
from notions.course.grading import LONGEST_TYPED, Response, pairing
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.course.release import Release
from notions.errors import Refused
from notions.language import _
from notions.learner.records import Answer
from notions.quiz.choice_order import letter_of, shown_choices, shown_matches
from server.web.student.sittings.showing import html_of


@dataclass(frozen=True)
class Option:
    value: str
    html: str
    letter: str
    picked: bool


@dataclass(frozen=True)
class Group:
    """The options of one field. In a matching question each prompt has one."""

    name: str
    options: list[Option]
    prompt: str = ""


@dataclass(frozen=True)
class Posed:
    kind: str
    text: str
    groups: list[Group]
    typed: str


@dataclass(frozen=True)
class Marked:
    """A line of feedback. `right` is None for a choice that was neither picked nor right."""

    html: str
    right: bool | None
    note: str = ""
    letter: str = ""
    more: list[tuple[str, str]] = field(default_factory=list)  # a caption and its HTML


class Layout:
    """One question in one sitting. `secret` fixes its order, which nobody without it can undo."""

    def __init__(self, release: Release, question: Question, secret: str) -> None:
        self._release, self._question = release, question
        rng = random.Random(f"{secret}/{question.id}")
        self._fields: dict[str, Choice | None] = {}
        self._options: Sequence[Choice] = ()
        if question.kind == "matching":
            self._fields = {f"match-{place}": prompt for place, prompt in enumerate(question.choices)}
            self._options = shown_matches(question, rng)
        elif question.kind not in TYPED_KINDS:
            self._fields, self._options = {"choice": None}, shown_choices(question, rng)

    def posed(self, form: QueryDict) -> Posed:
        """With whatever the form already holds."""
        groups = [
            Group(name, self._offered(form.getlist(name)), self._html(prompt.text) if prompt else "")
            for name, prompt in self._fields.items()
        ]
        return Posed(self._question.kind, self._html(self._question.text), groups, form.get("typed", ""))

    def response(self, form: QueryDict) -> Response:
        """Raises `Refused` if the form holds no whole answer."""
        if "skip" in form:
            return ()
        if self._question.kind in TYPED_KINDS:
            return (_typed(form.get("typed", "")),)
        picks = [(prompt, self._picked(form.getlist(name))) for name, prompt in self._fields.items()]
        if any(prompt and len(picked) != 1 for prompt, picked in picks):
            raise Refused(_("Pick what goes with each card."))
        if not picks[0][1] or (len(picks[0][1]) > 1 and self._question.kind != "multiple"):
            raise Refused(_("Pick an answer, or skip the question."))
        return tuple(sorted(pairing(prompt, each) if prompt else each.id for prompt, some in picks for each in some))

    def marked(self, answer: Answer) -> list[Marked]:
        response, question = answer.response or (), self._question
        if question.kind == "matching":
            return [self._marked_prompt(prompt, response) for prompt in question.choices]
        if question.kind not in TYPED_KINDS:
            return [self._marked_choice(choice, response) for choice in self._options]
        key = Marked(escape(typed_key(question, self._release.outline.language)), True, _("Right answer"))
        given = [Marked(escape(typed), answer.correct, _("Your answer")) for typed in response]
        return given if answer.correct else [*given, key]

    def _offered(self, picked: list[str]) -> list[Option]:
        matching = self._question.kind == "matching"
        return [
            Option(
                str(place),
                self._html(choice.match) if matching else self._label(choice),
                "" if matching else letter_of(self._question, choice),
                str(place) in picked,
            )
            for place, choice in enumerate(self._options)
        ]

    def _picked(self, values: list[str]) -> list[Choice]:
        return [choice for place, choice in enumerate(self._options) if str(place) in values]

    def _marked_choice(self, choice: Choice, response: Response) -> Marked:
        picked, label, letter = choice.id in response, self._label(choice), letter_of(self._question, choice)
        if not (picked or choice.correct):
            return Marked(label, None, letter=letter)
        note = choice_note(self._question, picked=picked, answered=bool(response))
        more = [("", self._html(choice.feedback))] if picked and choice.feedback else []
        return Marked(label, choice.correct, note, letter, more)

    def _marked_prompt(self, prompt: Choice, response: Response) -> Marked:
        right = pairing(prompt, prompt) in response
        more = [
            (_("Your answer"), self._html(each.match)) for each in self._options if pairing(prompt, each) in response
        ]
        key = [] if right else [(_("Right answer"), self._html(prompt.match))]
        return Marked(self._html(prompt.text), right, more=more + key)

    def _label(self, choice: Choice) -> str:
        if self._question.kind == "truefalse" and truth(choice.text) != choice.text:
            return escape(truth(choice.text))
        return self._html(choice.text)

    def _html(self, text: str) -> str:
        return html_of(self._release, text)


def _typed(text: str) -> str:
    if not (typed := text.strip()):
        raise Refused(_("Type an answer, or skip the question."))
    if len(typed) > LONGEST_TYPED:
        raise Refused(_("That is too long. Type at most {count} characters.").format(count=LONGEST_TYPED))
    return typed
