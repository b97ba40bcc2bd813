"""What a tutor has set: the list of it all, one assignment's chapters, and the way into a test."""

from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from mobile_app.screens import task_wording
from mobile_app.screens.progress_wording import score
from notions.learner.agenda import Task
from notions.quiz.taking_tests import Entry, SchoolTime, entry_to, questions_in
from server.web.shared.roles import PageRequest
from server.web.student.access import Study, in_course
from server.web.student.agenda import between_tests, card_of, open_test, tasks_of


@between_tests
def tasks(request: PageRequest, study: Study) -> HttpResponse:
    parts = task_wording.in_parts(tasks_of(study)).items()
    shown = [(heading, [card_of(each, study.now, study.release.outline) for each in own]) for heading, own in parts]
    return render(request, "play/tasks.html", {"parts": shown})


@in_course
def task(request: PageRequest, study: Study) -> HttpResponse:
    """While a test is open, the only one to be seen is a test that was begun on a phone."""
    id = request.GET.get("assignment", "")
    if (test := open_test(study)) and not (test.elsewhere and test.elsewhere.assignment.id == id):
        return redirect(study.address("course"))
    if not (found := next((each for each in tasks_of(study) if each.assignment.id == id), None)):
        return render(request, "play/taken_back.html", status=HTTPStatus.NOT_FOUND)
    shown = {"task": found, "card": card_of(found, study.now, study.release.outline)}
    if not found.assignment.is_test:
        return render(request, "play/assignment.html", shown | {"chapters": _chapters(found, study)})
    if found.ends:
        return redirect(study.address("answers", sitting=found.ends[0].sitting))
    return render(request, "play/before_test.html", shown | _terms(found, study))


def _chapters(task: Task, study: Study) -> list[tuple[object, str]]:
    """Each with its score, once it is done."""
    chapters = study.release.outline.graph.chapters
    scores = {end.chapter: score(end.right, end.asked) for end in task.ends}
    return [(chapters[id], scores.get(id, "")) for id in task.assignment.chapters if id in chapters]


def _terms(task: Task, study: Study) -> dict[str, Any]:
    test, chapters = task.assignment, study.release.outline.graph.chapters
    entry, questions = entry_to(task, SchoolTime(study.now, study.now)), questions_in(test, study.learner)
    return {
        "entry": entry,
        # The app's words for a test to come are about taking it with no network.
        "notice": "" if entry is Entry.NOT_YET else task_wording.notice(entry),
        "questions": questions and task_wording.question_count(questions),
        "covered": [chapters[id] for id in test.chapters if id in chapters],
        "timer": task_wording.time_allowed(test),
    }
