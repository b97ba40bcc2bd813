"""A course's chapters, one chapter, and the way into practising a notion."""

from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from mobile_app.screens.progress_wording import lesson_titles
from mobile_app.screens.quiz_wording import LEVELS
from notions.course.search import chapters_of_grade, find_chapters
from notions.learner.brief import Level
from notions.learner.mastery import chapter_mastery, mastery
from server.sittings.starting import unfinished
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.student.access import Study
from server.web.student.agenda import between_tests

_LONGEST_QUERY = 200


@between_tests
def chapters(request: PageRequest, study: Study) -> HttpResponse:
    return render(request, "play/chapters.html", listing(request, study))


def listing(request: PageRequest, study: Study) -> dict[str, Any]:
    """One grade at a time, or those of any grade that match a search."""
    outline, learner = study.release.outline, study.learner
    query, grades = request.GET.get("q", "")[:_LONGEST_QUERY].strip(), outline.grades
    nearest = min(grades, key=lambda grade: abs(grade - learner.grade))
    grade = next((each for each in grades if str(each) == request.GET.get("grade")), nearest)
    listed = find_chapters(study.release, query, learner.grade) if query else chapters_of_grade(outline, grade)
    page = page_of(request, listed)
    known = chapter_mastery(learner, (chapter.id for chapter in page), study.now)
    shown = {"query": query, "grades": grades, "grade": grade, "page": page, "longest": _LONGEST_QUERY}
    return shown | {"rows": [(each, known[each.id]) for each in page]}


@between_tests
def chapter(request: PageRequest, study: Study) -> HttpResponse:
    outline = study.release.outline
    if not (found := outline.graph.chapters.get(request.GET.get("chapter", ""))):
        return render(request, "play/no_chapter.html", status=HTTPStatus.NOT_FOUND)
    text, quiz = study.release.text(found.id), unfinished(study.student.pk, study.course.slug)
    shown = {
        "chapter": found,
        "lessons": lesson_titles(text),
        "has_essential": bool(text.reading.essential),
        "notions": mastery(study.learner, found.expected, study.now),
        "has_quiz": found.id in outline.pools,
        "quiz": quiz if quiz and quiz.sitting.brief.chapter == found.id else None,
        "is_goal": bool((goal := study.learner.goal) and goal.chapters == (found.id,)),
        "harder": bool(request.GET.get("harder")),
    }
    return render(request, "play/chapter.html", shown)


@between_tests
def practice(request: PageRequest, study: Study) -> HttpResponse:
    notion = request.GET.get("notion", "")
    if not (title := study.release.outline.notion_titles.get(notion)):
        raise Http404
    known = mastery(study.learner, [notion], study.now)[notion]
    shown = {"notion": notion, "title": title, "known": known, "levels": LEVELS, "usual": Level.USUAL}
    return render(request, "play/practice.html", shown)
