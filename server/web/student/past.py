"""Past sittings from any device, the latest first, and each one's questions with the student's answers."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from mobile_app.screens.progress_wording import score, sitting_facts, sitting_title, verdict_on
from mobile_app.screens.quiz_wording import not_reached
from mobile_app.screens.task_wording import cheer
from notions.advice.marks import Marks, marks_of
from notions.advice.reasons import reason
from notions.learner.brief import Purpose
from notions.learner.mastery import mastery
from notions.learner.progress import PastSitting, past_sittings, question_of
from notions.learner.records import Answer
from notions.quiz.taking_tests import is_held_back
from server.traces.sittings import records_of_sitting, records_under, sitting_keys
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.student.access import Study
from server.web.student.agenda import between_tests, tasks_of
from server.web.student.sittings.posing import Layout, Marked
from server.web.student.sittings.showing import html_of


@dataclass(frozen=True)
class Asked:
    answer: Answer
    verdict: str
    text: str = ""  # HTML; empty if the question cannot be shown
    marked: tuple[Marked, ...] = ()
    explanation: str = ""


@between_tests
def past(request: PageRequest, study: Study) -> HttpResponse:
    page = page_of(request, sitting_keys(study.student.pk, study.course.slug))
    sittings = past_sittings(records_under(study.student.pk, study.course.slug, page))
    rows = [None if is_held_back(each) else _heading(each, study) for each in sittings]
    return render(request, "play/past.html", {"page": page, "rows": rows})


@between_tests
def answers(request: PageRequest, study: Study) -> HttpResponse:
    id = request.GET.get("sitting", "")
    records = records_of_sitting(study.student.pk, study.course.slug, id)
    marks = marks_of(id, records, study.learner, study.now)
    if marks and marks.end.purpose is Purpose.TEST:
        return render(request, "play/marks.html", _marks(marks, study))
    sitting = next(iter(past_sittings(records)), None)
    if not sitting or is_held_back(sitting):
        raise Http404
    asked = [_asked(answer, study) for answer in sitting.answers]
    return render(request, "play/answers.html", _heading(sitting, study) | {"asked": asked})


def _heading(sitting: PastSitting, study: Study) -> dict[str, Any]:
    return {
        "id": sitting.answers[0].sitting,
        "title": sitting_title(sitting, study.release.outline),
        "facts": sitting_facts(sitting, study.now, timezone.get_default_timezone()),
        "answers": sitting.answers,
    }


def _marks(marks: Marks, study: Study) -> dict[str, Any]:
    result, titles = marks.result, study.release.outline.notion_titles
    return {
        "title": marks.end.title,
        "late": any(task.late for task in tasks_of(study) if task.assignment.id == marks.end.assignment),
        "score": score(result.right, result.asked).replace("\xa0", " "),  # this large, it has to wrap
        "cheer": cheer(result.right, result.asked) if marks.answers else "",
        "not_reached": not_reached(result.unanswered) if result.unanswered else "",
        "notions": mastery(study.learner, result.notions, study.now),
        "suggestions": [(each.chapter, reason(each, None, None, titles)) for each in result.chapters],
        "asked": [_asked(answer, study) for answer in marks.answers],
    }


def _asked(answer: Answer, study: Study) -> Asked:
    """A question that has since been kept for tests is shown only in the test that asked it."""
    release, question = study.release, question_of(answer, study.release)
    if not question or (question.reserved and answer.purpose is not Purpose.TEST):
        return Asked(answer, verdict_on(answer))
    marked = tuple(Layout(release, question, answer.sitting).marked(answer))
    explanation = html_of(release, question.explanation) if question.explanation else ""
    return Asked(answer, verdict_on(answer), html_of(release, question.text), marked, explanation)
