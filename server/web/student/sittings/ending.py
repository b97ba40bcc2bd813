"""The end of a sitting: the score, what it shows, and where to go from here."""

from dataclasses import dataclass

from django.http import HttpResponse
from django.shortcuts import render

from mobile_app.screens.progress_wording import score
from mobile_app.screens.quiz_wording import LEVELS, closing_words, not_reached, shared_notions, verdict
from mobile_app.screens.task_wording import cheer
from notions.advice.reasons import reason
from notions.advice.recommendation import Suggestion, Why
from notions.language import _
from notions.learner.brief import Purpose
from notions.learner.mastery import Mastery, mastery
from notions.learner.records import Answer
from notions.learner.regrades import regraded
from server.sittings.rebuilding import LoggedSitting
from server.sittings.starting import test_of
from server.web.student.access import Study, StudyRequest
from server.web.student.sittings.screens import frame_of


@dataclass(frozen=True)
class Offer:
    rank: int  # 1 to 3, or 0 for the Essential
    chapter: str
    title: str
    tags: str
    reason: str
    address: str


def result_page(request: StudyRequest, logged: LoggedSitting) -> HttpResponse:
    sitting, study, result = logged.sitting, request.study, logged.step.result
    if not result.asked:
        return render(request, "play/sittings/result.html", frame_of(request, logged))
    own = {answer.id for answer in sitting.answers}
    answers = [record for record in regraded(logged.records) if isinstance(record, Answer) and record.id in own]
    right, offers, brief = sum(answer.correct for answer in answers), suggestions_of(study, logged), sitting.brief
    if sitting.is_test:
        headline, words = _handed_in(study, logged), cheer(right, result.asked) if answers else ""
    else:
        headline, words = closing_words(brief.purpose, result)
    context = frame_of(request, logged) | {
        "score": score(right, result.asked),
        "headline": headline,
        "words": words,
        "not_reached": not_reached(result.unanswered) if result.unanswered else "",
        "ticks": [(answer.correct, verdict(answer)) for answer in sorted(answers, key=lambda each: each.position)],
        "offers": [offer for offer in offers if offer.rank],
        "essential": next((offer for offer in offers if not offer.rank), None),
        "notions": {} if result.chapter else _standings(study, logged),
        "has_goal": bool(sitting.learner.goal) and not sitting.is_test,
        "leads_on": brief.purpose is not Purpose.REVIEW,
    }
    if brief.purpose is Purpose.PRACTICE:
        levels = [(level.value, _(name), level is brief.level) for level, name in LEVELS.items()]
        context |= {"practised": brief.notions[0], "levels": levels}
    return render(request, "play/sittings/result.html", context)


def suggestions_of(study: Study, logged: LoggedSitting) -> list[Offer]:
    """Without any chapter that has left the course since the sitting began."""
    result, live = logged.step.result, study.release.outline.graph.chapters
    ranked = [*enumerate(result.chapters, 1), *([(0, result.essential)] if result.essential else [])]
    return [_offer(study, logged, rank, each) for rank, each in ranked if each.chapter.id in live]


def _offer(study: Study, logged: LoggedSitting, rank: int, suggestion: Suggestion) -> Offer:
    result, titles, chapter = logged.step.result, logged.sitting.release.outline.notion_titles, suggestion.chapter
    if suggestion.why is Why.ESSENTIAL:
        address = study.address("lesson", chapter=chapter.id, lesson=0)
    else:
        address = study.address(
            "chapter", chapter=chapter.id, **({"harder": 1} if suggestion.why is Why.HARDER else {})
        )
    why = reason(suggestion, result.chapter, result.strategy, titles)
    return Offer(rank, chapter.id, chapter.title, shared_notions(suggestion, titles), why, address)


def _handed_in(study: Study, logged: LoggedSitting) -> str:
    sitting = logged.sitting
    if sitting.stopped is not None and sitting.deadline is not None and sitting.stopped >= sitting.deadline:
        return _("Time is up")
    task = test_of(study.student.pk, logged.key.course, sitting.brief.assignment, study.now)
    return _("Handed in late") if task and task.late else _("Handed in")


def _standings(study: Study, logged: LoggedSitting) -> dict[str, Mastery]:
    still_taught = (notion for notion in logged.step.result.notions if notion in study.release.outline.notion_titles)
    return mastery(logged.sitting.learner, still_taught, logged.sitting.last_time)
