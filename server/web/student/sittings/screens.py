"""A question's page, and the page of its feedback."""

from http import HTTPStatus
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from mobile_app.screens.quiz_wording import (
    PROBLEMS,
    check_label,
    hand_in_warning,
    question_number,
    sitting_title,
    verdict,
)
from mobile_app.screens.task_wording import time_left
from notions.course.grading import LONGEST_TYPED
from notions.course.question import Question
from notions.language import N_, _
from notions.learner.records import Answer, Problem, ProblemReport
from notions.quiz.sitting import LONGEST_NOTE
from notions.quiz.taking_tests import may_report
from server.sittings import moves
from server.sittings.rebuilding import LoggedSitting
from server.web.student.access import Study, StudyRequest
from server.web.student.sittings.posing import Layout
from server.web.student.sittings.showing import html_of

_NOTICES = {
    "thanks": N_("Thanks for telling us."),
    "not-shown": N_("A question could not be shown, so it does not count."),
    "test-first": N_("Finish your test first."),
    "answered": N_("You had already answered that question. Your first answer counts."),
}


def address_of(study: Study, id: str, **query: str) -> str:
    """The fragment puts the focus, and a screen reader, on what is new. It needs no script, and works in a frame."""
    return f"{study.address('sitting', sitting=id, **query)}#now"


def question_page(request: StudyRequest, logged: LoggedSitting, error: str = "") -> HttpResponse:
    """With an `error`, it is the question that was just sent, and keeps what its form held."""
    sitting, pick, study = logged.sitting, logged.step.pick, request.study
    question, form = sitting.release.question(pick.place), request.POST if error else QueryDict()
    context = _about(request, logged, question, len(sitting.answers))
    context |= {
        "posed": Layout(sitting.release, question, logged.key.secret).posed(form),
        "action": address_of(study, logged.key.id, question=context["ticket"]),
        "error": error,
        "shown": form.get("shown") or f"{study.now:.1f}",
        "check": check_label(sitting),
        "longest_typed": LONGEST_TYPED,
        "may_report": may_report(sitting),
        "seen_before": pick.seen_before,
        "hand_in": hand_in_warning(sitting) if sitting.is_test else "",
    }
    if not context["notice"] and _has_just_set_one_aside(logged):
        context["notice"] = _(_NOTICES["not-shown"])
    if sitting.deadline is not None:
        left = sitting.deadline - study.now
        context["timer"] = {"seconds": f"{left:.2f}", "words": time_left(left)}
    return render(
        request, "play/sittings/question.html", context, status=HTTPStatus.BAD_REQUEST if error else HTTPStatus.OK
    )


def feedback_page(request: StudyRequest, logged: LoggedSitting, answer: Answer, question: Question) -> HttpResponse:
    release = logged.sitting.release
    context = _about(request, logged, question, answer.position)
    context |= {
        "verdict": verdict(answer),
        "tone": "right" if answer.correct else "skipped" if answer.skipped else "wrong",
        "text": html_of(release, question.text),
        "marked": Layout(release, question, logged.key.secret).marked(answer),
        "explanation": html_of(release, question.explanation),
        "may_report": not moves.is_reported(logged, context["ticket"]),
        "onward": address_of(request.study, logged.key.id),
        "finished": logged.sitting.finished,
    }
    return render(request, "play/sittings/feedback.html", context)


def frame_of(request: StudyRequest, logged: LoggedSitting) -> dict[str, Any]:
    """What every page of a sitting shows."""
    said = request.GET.get("said", "")
    return {
        "id": logged.key.id,
        "slug": logged.key.course,
        "title": sitting_title(logged.sitting),
        "language": logged.sitting.release.outline.language,
        "notice": _(_NOTICES[said]) if said in _NOTICES else "",
    }


def _about(request: StudyRequest, logged: LoggedSitting, question: Question, position: int) -> dict[str, Any]:
    return frame_of(request, logged) | {
        "ticket": moves.ticket(logged, question),
        "count": question_number(position, logged.sitting),
        "steps": [step <= position for step in range(logged.sitting.length)],
        "problems": [(problem.value, _(words)) for problem, words in PROBLEMS.items()],
        "longest_note": LONGEST_NOTE,
    }


def _has_just_set_one_aside(logged: LoggedSitting) -> bool:
    last = logged.records[-1] if logged.records else None
    if not (isinstance(last, ProblemReport) and last.problem is Problem.CANNOT_SHOW):
        return False
    return all(answer.item != last.item for answer in logged.sitting.answers)
