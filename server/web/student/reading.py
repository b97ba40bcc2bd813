"""A lesson or an Essential, and the pictures in it."""

from http import HTTPStatus

from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from mobile_app.screens.progress_wording import lesson_titles
from notions.formats.text.markdown import images_of
from notions.learner.records import UNDATED, LessonRead, new_id
from server.traces import log
from server.web.shared.images import image_response
from server.web.shared.roles import PageRequest
from server.web.student.access import Study
from server.web.student.agenda import between_tests

_SAME_READING = 3600.0  # seconds within which Reload and Back are not another reading


@between_tests
def lesson(request: PageRequest, study: Study) -> HttpResponse:
    """Lessons count from 1, and 0 is the Essential."""
    if not (chapter := study.release.outline.graph.chapters.get(request.GET.get("chapter", ""))):
        return render(request, "play/no_chapter.html", status=HTTPStatus.NOT_FOUND)
    text = study.release.text(chapter.id)
    sources = [text.reading.essential, *text.reading.lessons]
    number = next((n for n, source in enumerate(sources) if source and str(n) == request.GET.get("lesson")), None)
    if number is None:
        raise Http404
    if request.method == "GET" and "prefetch" not in request.headers.get("Sec-Purpose", ""):
        _note_read(study, chapter.id, number)
    shown = {
        "chapter": chapter,
        "title": lesson_titles(text)[number - 1] if number else "",
        "source": sources[number],
        "media": study.address("media", chapter=chapter.id),
    }
    return render(request, "play/lesson.html", shown)


@between_tests
def media(request: PageRequest, study: Study) -> HttpResponseBase:
    """Only what the chapter's lessons show: another picture may belong to a question that is kept for tests."""
    release, chapter, name = study.release, request.GET.get("chapter", ""), request.GET.get("name", "")
    texts = release.text(chapter).reading.texts if chapter in release.contents.chapters else []
    if name not in release.contents.media or not any(name in images_of(text) for text in texts):
        raise Http404
    return image_response(request, study.course.slug, release.contents.media[name].digest)


def _note_read(study: Study, chapter: str, lesson: int) -> None:
    if study.learner.past.read.get(chapter, {}).get(lesson, UNDATED) <= study.now - _SAME_READING:
        read = LessonRead(id=new_id(), course=study.course.slug, time=study.now, chapter=chapter, lesson=lesson)
        log.append(study.student.pk, [log.entry(read)], study.grade, study.now)
