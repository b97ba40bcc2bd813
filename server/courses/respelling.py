"""Tells a change of meaning from one of spelling, such as comes of exporting a question and reading it back."""

from contextlib import suppress
from dataclasses import replace

from notions.course.question import Choice, Question
from notions.formats.banks.to_moodle import moodle_html, moodle_key


def spelt_as(question: Question, known: Question) -> Question:
    """With the spelling of `known` wherever both say the same: `_x_` for `*x*`, or 1/3 for its exported decimal."""
    if question.kind != known.kind or _said(question) == _said(known):
        return question
    choices = question.choices
    if len(choices) == len(known.choices):
        choices = tuple(_choice(known, *pair) for pair in zip(choices, known.choices, strict=True))
    text, explanation = _words(question.text, known.text), _words(question.explanation, known.explanation)
    return replace(question, text=text, explanation=explanation, choices=choices)


def _said(question: Question) -> object:
    return question.text, question.explanation, question.choices


def _choice(question: Question, choice: Choice, known: Choice) -> Choice:
    text = choice.text
    if question.kind == "numeric":
        with suppress(ValueError, ArithmeticError):  # a fraction, or a draft's key that is not a number yet
            text = known.text if "/" in known.text and float(text) == float(moodle_key(question, known.text)) else text
    elif question.kind != "short":
        text = _words(text, known.text)
    feedback, match = _words(choice.feedback, known.feedback), _words(choice.match, known.match)
    return replace(choice, text=text, feedback=feedback, match=match)


def _words(text: str, known: str) -> str:
    return known if text == known or moodle_html(text, str) == moodle_html(known, str) else text
