"""The pages on which one draft at a time is accepted, edited or discarded."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext

from notions.errors import Refused
from notions.plain import fingerprint
from server.courses.models import Course
from server.integrations.drafting import decisions
from server.integrations.drafting.models import ModelDraft, State
from server.integrations.drafting.proposals import proposal_of
from server.integrations.drafting.shapes import shape_of
from server.web.shared.params import row_asked, ticked
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.drafting.fields import fields_of, filled_in
from server.web.studio.writing.editor import card_of

_VARIANTS_SHOWN = 3


@studio_page
def review(request: PageRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        return _decide(request, row_asked(request, "draft", course.model_drafts.all()))
    waiting = decisions.waiting(course)
    draft = ticked(waiting, request.GET, "draft").first() or waiting.first()
    shown: dict[str, Any] = {
        "draft": draft,
        "waiting": waiting.count(),
        "discarded": ticked(course.model_drafts.filter(state=State.DISCARDED), request.GET, "discarded").first(),
    }
    return show(request, course, "drafting/review", shown | (_proposed(draft) if draft else {}))


@studio_page
def edit(request: PageRequest, course: Course) -> HttpResponse:
    draft = row_asked(request, "draft", course.model_drafts.all())
    shape, status = shape_of(draft), 200
    shown: dict[str, Any] = {"draft": draft, "seen": fingerprint(draft.body), "fields": fields_of(shape, request.POST)}
    if request.method == "POST":
        try:
            decisions.rewrite(draft, filled_in(shape, request.POST), request.POST.get("seen", ""))
            return done(request, gettext("Saved, and checked again."), address(course, "review_draft", draft=draft.pk))
        except Refused as error:
            refused, status = refusal(error)
            shown |= refused
    return show(request, course, "drafting/edit", shown, status)


def _decide(request: PageRequest, draft: ModelDraft) -> HttpResponse:
    course, action = draft.course, request.POST.get("do")
    here = address(course, "review_draft", draft=draft.pk)
    onward = {"draft": later.pk} if (later := _after(draft)) else {}
    try:
        match action:
            case "accept" | "accept-anyway":
                decisions.accept(draft, request.POST.get("seen", ""), despite_checks=action == "accept-anyway")
                words = gettext("Accepted. Students get it when you next publish.")
                return done(request, words, address(course, "review_draft", **onward))
            case "discard":
                decisions.discard(draft)
                return done(
                    request, gettext("Discarded."), address(course, "review_draft", **onward, discarded=draft.pk)
                )
            case "undo":
                decisions.bring_back(draft)
            case "skip":
                return HttpResponseRedirect(address(course, "review_draft", **onward))
    except Refused as error:
        messages.error(request, str(error))
    return HttpResponseRedirect(here)


def _after(draft: ModelDraft) -> ModelDraft | None:
    return decisions.waiting(draft.course).filter(pk__gt=draft.pk).first()


def _proposed(draft: ModelDraft) -> dict[str, Any]:
    try:
        proposal = proposal_of(draft)
    except Refused as error:
        return {"fault": str(error)}
    question, source, language = proposal.question, proposal.source, draft.course.language
    variants = question.variants if question else []
    notions = draft.course.notions.filter(key__in=question.notions if question else ())
    return {
        "proposal": proposal,
        "cards": [card_of(each, language) for each in variants[:_VARIANTS_SHOWN]],
        "variants": len(variants),
        "source": source and card_of(source, language),
        "notions": notions.values_list("title", flat=True),
    }
