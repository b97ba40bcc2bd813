"""What a student is told during a sitting and at its end, on any screen."""

from collections.abc import Mapping

from notions.advice.reasons import advice, headline
from notions.advice.recommendation import Suggestion
from notions.advice.result import Result
from notions.course.numbers import decimal_mark
from notions.course.question import Question
from notions.language import N_, _, ngettext
from notions.learner.brief import Level, Purpose
from notions.learner.records import Answer, Problem
from notions.quiz.sitting import Sitting

_MOST_NOTIONS = 3
PROBLEMS = {
    Problem.UNCLEAR: N_("I do not understand the question"),
    Problem.WRONG_KEY: N_("The answer looks wrong"),
    Problem.CANNOT_SHOW: N_("Part of it does not show"),
    Problem.OTHER: N_("Something else"),
}
LEVELS = {Level.EASIER: N_("Easier"), Level.USUAL: N_("Usual"), Level.HARDER: N_("Harder")}
_CLOSING_WORDS = {
    Purpose.PLACEMENT: (N_("You are all set"), N_("Your next questions will be picked to suit you.")),
    Purpose.REVIEW: (N_("Review done"), N_("These notions will come back when they start to fade.")),
    Purpose.PRACTICE: (N_("Practice done"), N_("Too easy or too hard? Change the level and go again.")),
}


def sitting_title(sitting: Sitting) -> str:
    if sitting.is_test:
        return sitting.brief.title
    if sitting.chapter:
        return sitting.chapter.title
    if sitting.brief.purpose is Purpose.PRACTICE:
        return sitting.release.outline.notion_titles[sitting.brief.notions[0]]
    return _("Review") if sitting.brief.purpose is Purpose.REVIEW else _("Your starting point")


def question_number(position: int, sitting: Sitting) -> str:
    return _("Question {number} of {count}").format(number=position + 1, count=sitting.length)


def check_label(sitting: Sitting) -> str:
    if not sitting.is_test:
        return _("Check")
    return _("Hand in") if len(sitting.answers) + 1 == sitting.length else _("Next")


def verdict(answer: Answer) -> str:
    return _("Right!") if answer.correct else _("Skipped") if answer.skipped else _("Not quite")


def truth(text: str) -> str:
    """A choice of a true-or-false question."""
    return {"True": _("True"), "False": _("False")}.get(text, text)


def choice_note(question: Question, *, picked: bool, answered: bool) -> str:
    """Beside a choice that was picked, or should have been."""
    if picked:
        return _("Your answer")
    return _("You missed this one") if question.kind == "multiple" and answered else _("Right answer")


def typed_key(question: Question, language: str) -> str:
    key = question.choices[0].text
    return key.replace(".", decimal_mark(language)).replace("-", "−") if question.kind == "numeric" else key


def hand_in_warning(sitting: Sitting) -> str:
    left = sitting.length - len(sitting.answers)
    return ngettext(
        "{count} question is left. It will earn no point, and you cannot come back to it.",
        "{count} questions are left. They will earn no points, and you cannot come back to them.",
        left,
    ).format(count=left)


def not_reached(count: int) -> str:
    return ngettext("{count} question was not reached.", "{count} questions were not reached.", count).format(
        count=count
    )


def shared_notions(suggestion: Suggestion, notion_titles: Mapping[str, str]) -> str:
    """After the chapter's grade."""
    shared = ", ".join(notion_titles[notion] for notion in suggestion.notions[:_MOST_NOTIONS])
    return " · ".join(filter(None, [_("Grade {grade}").format(grade=suggestion.chapter.grade), shared]))


def closing_words(purpose: Purpose, result: Result) -> tuple[str, str]:
    """A headline and a sentence, for all but a test."""
    if result.strategy:
        return headline(result.strategy), advice(result.strategy)
    title, words = _CLOSING_WORDS[purpose]
    return _(title), _(words)
