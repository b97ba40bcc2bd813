"""The adviser's suggestions as links and buttons. Every screen that offers one makes it here."""

from mobile_app.screens import words
from mobile_app.screens.blocks import Button, Link, Text, caption, main, some
from mobile_app.screens.commands import Follow
from mobile_app.screens.places import ToSitting
from mobile_app.screens.studying.parts import grade_of
from mobile_app.screens.studying.study import StudyState
from notions.advice.reasons import reason
from notions.advice.suggestions import Advice, Suggestion, Why
from notions.language import N_, _

_MOST_NOTIONS = 3
_ANOTHER_QUIZ = N_("Take another quiz")
_START_REVIEW = N_("Start the review")
_LABELS = {
    Why.RETRY: _ANOTHER_QUIZ,
    Why.KEEP_GOING: _ANOTHER_QUIZ,
    Why.HARDER: words.START_HARDER,
    Why.KEEP_FRESH: words.START_HARDER,
    Why.EASIER: N_("Try easier questions"),
    Why.ALMOST: words.START_PRACTISING,
    Why.FADING: _START_REVIEW,
    Why.DOUBT: _START_REVIEW,
}


def title_of(suggestion: Suggestion) -> str:
    return _("Quick review") if suggestion.why in (Why.FADING, Why.DOUBT) else suggestion.chapter.title


def reason_for(study: StudyState, advice: Advice, suggestion: Suggestion) -> str:
    return reason(suggestion, advice.source, study.outline.notion_titles)


def follow(study: StudyState, suggestion: Suggestion, rank: int) -> Follow:
    offer = study.learner.past.last_offer
    return Follow(offer.sitting if offer else "", suggestion.chapter.id, rank)


def main_button(study: StudyState, suggestion: Suggestion) -> Button:
    if quiz := study.open_quiz_on(suggestion.chapter.id):
        return main(_(words.FINISH_QUIZ), ToSitting(quiz.id))
    if suggestion.lesson is not None:
        label = _("Read the lesson")
    else:
        label = _(_LABELS[suggestion.why]) if suggestion.brief else words.go_to(suggestion.chapter.title)
    return main(label, follow(study, suggestion, 1))


def suggestion_link(study: StudyState, advice: Advice, suggestion: Suggestion, rank: int) -> Link:
    titles, chapter = study.outline.notion_titles, suggestion.chapter
    why = reason_for(study, advice, suggestion)
    shared = [titles.get(notion, notion) for notion in suggestion.notions[:_MOST_NOTIONS]]
    is_told = len(shared) == 1 and shared[0] in why
    tags = words.joined(grade_of(study, chapter), "" if is_told else ", ".join(shared))
    details = some(bool(tags) and Text(tags, "tags"), caption(why))
    action, language = follow(study, suggestion, rank), study.outline.language
    return Link(title_of(suggestion), action, details, marked=rank == 1, language=language)
