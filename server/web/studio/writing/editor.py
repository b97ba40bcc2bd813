"""The page on which one question is written."""

from dataclasses import replace
from typing import Any

from django.http import Http404, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from notions.course.question import TYPED_KINDS, Choice, Question
from notions.course.typed.keys import written_key
from notions.errors import Refused, Stale
from server.courses.models import Course
from server.courses.questions import new_question_id, retire, save_question, sharers_of
from server.courses.stored import draft_question, stored_question, versions_of
from server.infra.merging import Conflict
from server.web.shared.journal import log
from server.web.shared.limits import takes_up_to
from server.web.shared.replies import done, status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import LARGEST_FORM, address, show, studio_page
from server.web.studio.writing.chapter_options import chapter_options
from server.web.studio.writing.checks import change_of, question_faults
from server.web.studio.writing.question_form import KINDS, QuestionForm, blank_question, shown_rows
from server.web.studio.writing.rows import rearranged, with_pasted
from server.web.studio.writing.text_input import sentence, tidy, written_number

_SAMPLES = 4


@takes_up_to(LARGEST_FORM)
@studio_page
def question(request: PageRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        return _save(request, course, _posted(request, course))
    base, seen = _opened(request, course)
    return _page(request, course, QuestionForm(course, base), base, {"seen": seen})


@takes_up_to(LARGEST_FORM)
@studio_page
@require_POST
def preview(request: PageRequest, course: Course) -> HttpResponse:
    written, refusals = (form := _posted(request, course)).read()
    shown = _preview(course, form, written) | {"unreadable": list(map(sentence, refusals))}
    return show(request, course, "writing/question_preview", shown)


@takes_up_to(LARGEST_FORM)
@studio_page
@require_POST
def answers(request: PageRequest, course: Course) -> HttpResponse:
    """The rows, after a new kind, a paste, or a row added, moved or removed. Nothing is saved."""
    form, action = _posted(request, course), request.POST.get("rows", "")
    shown: dict[str, Any] = {"form": form, "pasted": request.POST.get("pasted", "")}
    rows = form.rows[form.family]
    try:
        if action == "paste":
            rows, shown["pasted"] = with_pasted(rows, form.family, tidy(shown["pasted"])), ""
            shown["focus"] = len(rows) - 1
        else:
            rows, shown["focus"] = rearranged(rows, form.family, action)
    except Refused as error:
        shown["rows_error"] = str(error)
    form.rows[form.family] = rows
    return show(request, course, "writing/answers", shown, 400 if "rows_error" in shown else 200)


@takes_up_to(LARGEST_FORM)
@studio_page
@require_POST
def help_rows(request: PageRequest, course: Course) -> HttpResponse:
    """The hints and steps, after one is added, moved, removed or given another kind. Nothing is saved."""
    form = _posted(request, course)
    focus = form.help.rearrange(request.POST.get("help", ""))
    return show(request, course, "writing/help_rows", {"form": form, "focus": focus})


@takes_up_to(LARGEST_FORM)
@studio_page
@require_POST
def notions(request: PageRequest, course: Course) -> HttpResponse:
    return show(request, course, "writing/notion_ticks", {"notions": _notion_ticks(course, _posted(request, course))})


def _opened(request: PageRequest, course: Course) -> tuple[Question, str]:
    """The question that a link names, and its version in the draft."""
    asked = {name: tidy(value) for name, value in request.GET.dict().items()}
    if key := asked.get("question"):
        if found := draft_question(course, key):
            return found, found.version
        if not (versions := versions_of(course, key)):
            raise Http404
        return next((each for each in versions if each.version == asked.get("version")), versions[0]), ""
    if like := draft_question(course, asked.get("like", "")):
        return replace(like, id=new_question_id(like.chapter)), ""
    if other := draft_question(course, asked.get("after") or asked.get("beside", "")):
        blank = blank_question(new_question_id(other.chapter), other.chapter)
        after = other.id if asked.get("after") else ""
        return replace(blank, passage=other.passage, after=after, reserved=other.reserved, sealed=other.sealed), ""
    chapters = course.chapters.values_list("key", flat=True)
    chapter = chapters.filter(key=asked.get("chapter")).first() or chapters.first() or ""
    kinds = [kind for kind in KINDS if kind == asked.get("kind")]
    return blank_question(new_question_id(chapter), chapter, *kinds), ""


def _posted(request: PageRequest, course: Course) -> QuestionForm:
    key, version, chapter = (tidy(request.POST.get(name, "")) for name in ("id", "base", "chapter"))
    try:
        base = stored_question(course, key, version) or blank_question(key, chapter)
    except Refused:
        raise Http404 from None
    return QuestionForm(course, base, request.POST)


def _save(request: PageRequest, course: Course, form: QuestionForm) -> HttpResponse:
    written, refusals = form.read()
    seen, then = request.POST.get("seen", ""), request.POST.get("then")
    if not refusals and not written.text and not seen:
        refusals = [gettext("Write the question first.")]
    try:
        if then == "retire":
            retire(course, {written.id: seen})
            goal = address(course, "question", question=written.id, version=seen)
            return done(request, gettext("Retired. Its answers and past results are kept."), goal)
        if refusals:
            raise Refused(" ".join(map(sentence, refusals)))
        save_question(course, written, seen, with_sharers=form.cleaned_data.get("for_all", False))
    except Refused as error:
        shown: dict[str, Any] = {"seen": seen, "error": str(error)}
        if isinstance(error, Stale):
            theirs = draft_question(course, written.id)
            shown |= {
                "seen": error.seen if isinstance(error, Conflict) else theirs.version if theirs else "",
                "stale": True,
                "theirs": theirs and card_of(theirs, course.language),
            }
        return _page(request, course, form, written, shown, status_of(error))
    message = gettext("Nothing had changed.") if written.version == seen else gettext("Saved in the draft.")
    log(request, gettext("Saved the question %(id)s.") % {"id": written.id})
    if question_faults(course, written):
        message += " " + gettext("It cannot be published until it is finished.")
    elif then == "another" and not _has_a_new_key(course, written):
        return done(request, message, address(course, "question", chapter=written.chapter, kind=written.kind))
    return done(request, message, address(course, "question", question=written.id))


def _page(
    request: PageRequest,
    course: Course,
    form: QuestionForm,
    written: Question,
    shown: dict[str, Any],
    status: int = 200,
) -> HttpResponse:
    shown = shown | _preview(course, form, written)
    saved = draft_question(course, written.id)
    shown |= {
        "form": form,
        "pasted": form["pasted"].value() or "",
        "chapter": course.chapters.filter(key=written.chapter).values("key", "title").first(),
        "chapter_options": chapter_options(course, written.chapter),
        "notions": _notion_ticks(course, form),
        "sharers": sharers_of(course, saved) if saved else [],
        "is_retired": not saved and _was_stored(course, form),
        "saved_change": saved and change_of(course, saved, saved),
        "neighbours": _neighbours(course, saved) if saved else {},
    }
    return show(request, course, "writing/question", shown, status)


def _has_a_new_key(course: Course, question: Question) -> bool:
    """If so, the editor stays on the question, to offer a regrade."""
    change = change_of(course, question, None)
    return change is not None and change.what == "key"


def _was_stored(course: Course, form: QuestionForm) -> bool:
    return stored_question(course, form.base.id, form.base.version) is not None


def _preview(course: Course, form: QuestionForm, written: Question) -> dict[str, Any]:
    is_blank = not (written.text or written.choices or written.passage)
    return {
        "card": card_of(written, course.language),
        "is_blank": is_blank,
        "samples": [card_of(each, course.language) for each in written.variants[1:_SAMPLES]],
        "faults": [] if is_blank else question_faults(course, written),
        "change": change_of(course, written, form.base if _was_stored(course, form) else None),
    }


def card_of(question: Question, language: str) -> dict[str, Any]:
    steps = [card_of(step.question, language) if step.question else step for step in question.steps]
    return {"question": question, "steps": steps, "keyed": [_key(each, language) for each in question.keyed]}


def _key(question: Question, language: str) -> dict[str, Any]:
    return {
        "question": question,
        "rows": _as_shown(question, language) if question.kind in TYPED_KINDS else shown_rows(question, language),
        "is_typed": question.kind in TYPED_KINDS,
        "tolerance": question.tolerance and written_number(question.tolerance, language),
    }


def _as_shown(question: Question, language: str) -> list[Choice]:
    return [replace(key, text=written_key(question, key.text, language)) for key in question.choices]


def _notion_ticks(course: Course, form: QuestionForm) -> list[tuple[str, str, bool]]:
    """The chapter's notions and the question's own: id, title, and whether it is ticked."""
    tags = (
        course.chapters.filter(key=tidy(form["chapter"].value() or "")).values_list("expected", "prerequisites").first()
    )
    keys = list(dict.fromkeys([*(key for kind in tags or () for key in kind), *form.notions]))
    titles = dict(course.notions.filter(key__in=keys).values_list("key", "title"))
    return [(key, titles.get(key, key), key in form.notions) for key in keys]


def _neighbours(course: Course, question: Question) -> dict[str, Any]:
    keys = list(course.questions.filter(chapter=question.chapter).values_list("key", flat=True))
    if question.id not in keys:  # retired or moved this instant
        return {}
    place = keys.index(question.id)
    before, after = keys[:place][-1:], keys[place + 1 : place + 2]
    return {"number": place + 1, "count": len(keys), "before": "".join(before), "after": "".join(after)}
