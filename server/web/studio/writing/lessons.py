"""The page on which a chapter's lessons and its Essential are written."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.errors import Refused, Stale
from notions.formats.files import MB
from notions.formats.folder.reader import LARGEST_LESSON
from notions.plain import fingerprint
from server.courses.lessons import add_lesson, remove_lesson, save_essential, save_lesson
from server.courses.models import Chapter, Course
from server.web.shared.journal import undoable
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done, status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import LARGEST_FORM, address, show, studio_page
from server.web.studio.writing.checks import faults_of_texts
from server.web.studio.writing.text_input import tidy

ESSENTIAL, NEW = "essential", "new"
_STEPS = {"earlier": -1, "later": 1}
_LONGEST_PREVIEW = 50_000  # characters


@dataclass(frozen=True)
class _LessonText:
    """A lesson or the Essential."""

    name: str  # a lesson's number, ESSENTIAL or NEW
    text: str

    @property
    def seen(self) -> str:
        return fingerprint(self.text)

    @property
    def heading(self) -> str:
        return self.text.partition("\n")[0].lstrip("# ")


@takes_up_to(LARGEST_FORM)
@studio_page
def lessons(request: PageRequest, course: Course) -> HttpResponse:
    key, name = tidy(request.GET.get("chapter", "")), request.GET.get("lesson", "1")
    if request.method != "POST":
        return _page(request, course, get_object_or_404(course.chapters, key=key), name, {})
    text = tidy(request.POST.get("text", ""))
    try:
        action = request.POST.get("do", "")
        with undoable(request, course.chapters.filter(key=key)) if action == "remove" else nullcontext():
            message, name = _act(course, key, name, action, request.POST.get("seen", ""), text)
    except Refused as error:
        chapter = course.chapters.filter(key=key).first() or Chapter(key=key, title=key, lessons=[])
        shown = {"error": str(error), "stale": isinstance(error, Stale), "text": text}
        shown |= {} if isinstance(error, Stale) else {"seen": request.POST.get("seen", "")}
        return _page(request, course, chapter, name, shown, status_of(error))
    return done(request, message, address(course, "lessons", chapter=key, lesson=name))


@takes_up_to(LARGEST_FORM)
@studio_page
@require_POST
def preview(request: PageRequest, course: Course) -> HttpResponse:
    return show(request, course, "writing/lesson_preview", _preview(course, tidy(request.POST.get("text", ""))))


def _act(course: Course, chapter: str, name: str, action: str, seen: str, text: str) -> tuple[str, str]:
    """Carries out the action. Returns the message, and the name of the lesson to show next."""
    saved = gettext("Saved in the draft.")
    if len(text.encode()) > LARGEST_LESSON:
        raise Refused(
            gettext("This text is over the limit of %(largest)s MB. Split it into several lessons.")
            % {"largest": LARGEST_LESSON // MB}
        )
    if name == ESSENTIAL:
        save_essential(course, chapter, seen, text)
        return saved, ESSENTIAL
    place = int(name) - 1 if name.isdecimal() and len(name) < 6 else -1
    if action == "remove":
        remove_lesson(course, chapter, place, seen)
        return gettext("The lesson is removed from the draft."), str(max(place, 1))
    if not text:
        raise Refused(gettext("The lesson is empty. Write something first."))
    if place < 0 or action == "add":
        return saved, str(add_lesson(course, chapter, text) + 1)
    return saved, str(save_lesson(course, chapter, place, seen, text, _STEPS.get(action, 0)) + 1)


def _page(
    request: PageRequest, course: Course, chapter: Chapter, name: str, typed: dict[str, Any], status: int = 200
) -> HttpResponse:
    sheets = [_LessonText(str(number), text) for number, text in enumerate(chapter.lessons, 1)]
    essential = _LessonText(ESSENTIAL, chapter.essential)
    sheet = next((each for each in (*sheets, essential) if each.name == name), _LessonText(NEW, ""))
    shown: dict[str, Any] = {
        "chapter": chapter,
        "sheets": sheets,
        "sheet": sheet,
        "text": sheet.text,
        "seen": sheet.seen,
    }
    shown |= typed
    return show(request, course, "writing/lessons", shown | _preview(course, shown["text"]), status)


def _preview(course: Course, text: str) -> dict[str, Any]:
    start = text[:_LONGEST_PREVIEW]
    return {"previewed": start, "is_cut": start != text, "faults": faults_of_texts(course, [start])}
