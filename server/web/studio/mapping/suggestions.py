"""The part of a chapter's page that suggests tags, and takes the expert's verdict on each."""

import json
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import F
from django.http import HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from notions.authoring.tag_suggestions import KINDS, SHOWN, Suggester, TagKind
from notions.authoring.text_similarity import TextIndex
from notions.course.content import Chapter
from notions.errors import Refused, Stale
from server.courses.models import Course
from server.courses.tags import tag_chapters
from server.infra.jobs.listing import listed
from server.insights.prerequisites import jobs
from server.insights.prerequisites.models import AnswerSearch, Dismissal
from server.web.shared.replies import status_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of

_CHARACTERS = 150_000  # over all chapters, besides their titles
_OWN_CHARACTERS = 3_000  # of each of the Essential, the lessons and the questions
_QUESTIONS = 400  # over all chapters
_OWN_QUESTIONS = 20


@dataclass(frozen=True)
class ProposedTag:
    kind: TagKind
    notion: str
    title: str
    reason: str
    from_answers: bool = False


def proposed_tags(
    row: Course, catalogue: Catalogue, chapter: Chapter, dismissed: set[str]
) -> dict[TagKind, list[ProposedTag]]:
    titles = catalogue.titles
    links = AnswerSearch.objects.filter(course=row).values_list("links", flat=True).first() or {}
    found = [
        ProposedTag("prerequisites", notion, titles[notion], _reason(students), from_answers=True)
        for notion, students in links.get(chapter.id, ())
        if notion in titles and notion not in chapter.notions
    ]
    seen = {(offer.kind, offer.notion) for offer in found}
    found += [
        ProposedTag(each.kind, each.notion, titles[each.notion], each.reason)
        for each in Suggester(catalogue.frame, chapter_wording(row, chapter.id)).suggest(chapter)
        if each.notion in titles and (each.kind, each.notion) not in seen
    ]
    return {kind: [o for o in found if o.kind == kind and o.notion not in dismissed][:SHOWN] for kind in KINDS}


def _reason(students: int) -> str:
    return gettext(
        "Among %(students)s students who answered both, those weak in this notion also did worse in this chapter "
        "than their other results would suggest. That may mean that it is needed, or only related."
    ) % {"students": intcomma(students)}


@require_http_methods(["GET", "POST"])
@studio_page
def suggestions(request: PageRequest, course: Course) -> HttpResponse:
    chapter = catalogue_of(course).chapter(request.GET.get("chapter", "")).id
    said, status = {}, 200
    try:
        said = {"done": _act(request, course, chapter)} if request.method == "POST" else {}
    except Refused as refusal:
        said, status = {"error": str(refusal)}, status_of(refusal)
    shown = _shown(course, chapter, request.POST.get("place", ""))
    response = show(request, course, "mapping/suggestions", shown | said, status)
    if "done" in said and request.POST["do"] == "accept":
        trigger_client_event(response, "tags-changed")
    return response


def _act(request: PageRequest, course: Course, chapter: str) -> str:
    """Carries out the posted action, and returns the message to show."""
    action, notion = request.POST.get("do"), request.POST.get("notion", "")
    if action == "search":
        jobs.queue_search(course)
        return ""
    if action == "restore":
        course.dismissals.filter(chapter=chapter).delete()
        return gettext("The dismissed suggestions are back.")
    kind = next((kind for kind in KINDS if kind == request.POST.get("kind")), None)
    if action not in ("accept", "dismiss") or not kind or "\0" in notion:
        raise Refused(gettext("That is not one of the suggestions. Reload the page."))
    title = course.notions.filter(key=notion).values_list("title", flat=True).first()
    if title is None:
        raise Stale(gettext("That notion has been merged or removed since it was suggested."))
    if action == "accept":
        tag_chapters(course, [chapter], kind, notion)
        return gettext("Added “%(title)s”.") % {"title": title}
    Dismissal.objects.get_or_create(course=course, chapter=chapter, notion=notion)
    return gettext("Dismissed “%(title)s”.") % {"title": title}


def _shown(course: Course, key: str, pressed: str) -> dict[str, Any]:
    catalogue, job = catalogue_of(course), jobs.jobs_of(course).first()
    chapter = catalogue.chapter(key)
    dismissed = set(course.dismissals.filter(chapter=key).values_list("notion", flat=True))
    offers = proposed_tags(course, catalogue, chapter, dismissed)
    return {
        "chapter": chapter,
        "lists": [(kind, offers[kind]) for kind in KINDS if offers[kind]],
        "button_is_gone": not any(pressed == f"{kind}-{n + 1}" for kind in KINDS for n in range(len(offers[kind]))),
        "dismissed": len(dismissed),
        "search": AnswerSearch.objects.filter(course=course).defer("links").first(),
        "job": listed(job).state if job else "",
    }


def chapter_wording(course: Course, chapter: str) -> TextIndex:
    """Indexes each chapter's title, Essential, lessons and questions. Large courses are cut, but `chapter` less."""
    share = min(3 * _OWN_CHARACTERS, _CHARACTERS // max(1, course.chapters.count()))
    asked = _questions(course, chapter)
    texts = []
    for key, title, card, lessons in course.chapters.values_list("key", "title", "essential", "lessons").iterator(100):
        most = _OWN_CHARACTERS if key == chapter else share
        text = f"{card[:most]} {' '.join(asked[key])[:_OWN_CHARACTERS]} {' '.join(lessons)[:most]}"
        texts.append((key, f"{title} {text if key == chapter else text[:share]}"))
    return _wording(tuple(texts))


@lru_cache(maxsize=2)  # by the texts and not by the revision, so that it outlives a change of tags
def _wording(texts: tuple[tuple[str, str], ...]) -> TextIndex:
    return TextIndex(dict(texts))


def _questions(course: Course, chapter: str) -> dict[str, list[str]]:
    step = course.questions.count() // _QUESTIONS + 1
    sampled = course.questions.alias(turn=F("position") % step).filter(turn=0)[:_QUESTIONS]
    asked = defaultdict(list)
    for some in (course.questions.filter(chapter=chapter)[:_OWN_QUESTIONS], sampled):
        for key, body in some.values_list("chapter", "draft__body"):
            asked[key].append(json.loads(body)["text"])
    return asked
