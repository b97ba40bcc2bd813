"""One sample case. Nothing of Cinq's list is in the page until the expert has named their own pick."""

from dataclasses import dataclass
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext

from irt.strategy import Strategy
from notions.course.content import Chapter, Notion, Ruling
from notions.errors import Refused
from server.courses.models import Course
from server.insights.judging.cases import Case, judgement_of, name_pick, next_case, rate
from server.insights.judging.models import LOWEST_GOOD, RATINGS, Judgement
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import address, show, studio_page
from server.web.studio.tagging.catalogue import Catalogue, catalogue_of
from server.web.studio.tagging.preview import preview_of
from server.web.studio.tagging.rulings import rule
from server.web.studio.vocabulary import translated


@dataclass(frozen=True)
class Judged:
    """A chapter beside the case's own, as the draft has both now."""

    id: str
    chapter: Chapter | None  # None once it has been removed
    reason: str  # as a student reads it; nothing if it is not offered now
    links: list[tuple[str, list[Notion]]]  # the notions that the two share, by how they share them
    ruling: Ruling | None
    rating: int

    @property
    def verdict(self) -> str:
        return translated(RATINGS.get(self.rating, ""))

    @property
    def is_poor(self) -> bool:
        return 0 < self.rating < LOWEST_GOOD


@studio_page
def onward(request: PageRequest, course: Course) -> HttpResponse:
    """To the expert's next case, after the one that the query names."""
    catalogue = catalogue_of(course)
    if case := next_case(course, request.user, catalogue.chapters, _asked(request, catalogue)):
        return HttpResponseRedirect(address(course, "case", **case._asdict()))
    return done(request, gettext("There is no case left for you to judge."), address(course, "advice"))


@studio_page
def case_page(request: PageRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    if not (case := _asked(request, catalogue)):
        raise Http404
    source, judgement = catalogue.chapter(case.chapter), judgement_of(course, request.user, case)
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            return _act(request, course, case, judgement)
        except Refused as error:
            shown, status = refusal(error)
    shown |= {
        "case": case,
        "source": source,
        "prerequisites": [catalogue.titles[notion] for notion in source.prerequisites],
        "expected": [catalogue.titles[notion] for notion in source.expected],
    }
    if not judgement:
        return show(request, course, "judging/pick", shown | {"chapters": catalogue.chapters.values()}, status)
    offers, ratings = offers_in(course, case), dict(zip(judgement.offered, judgement.ratings, strict=False))
    shown |= {
        "judgement": judgement,
        "pick": judged(catalogue, case, judgement.pick, offers),
        "offered": [judged(catalogue, case, id, offers, ratings.get(id, 0)) for id in judgement.offered],
        "scale": RATINGS.items(),
    }
    is_rating = judgement.offered and (not judgement.ratings or "again" in request.GET)
    return show(request, course, "judging/rate" if is_rating else "judging/rated", shown, status)


def offers_in(course: Course, case: Case) -> dict[str, str]:
    """The chapters that the draft offers, the main one first, each with its reason."""
    catalogue = catalogue_of(course)
    previews = preview_of(course, catalogue, catalogue.chapter(case.chapter)).strategies
    offers = next(each.offers for each in previews if each.strategy is case.strategy)
    return {offer.chapter.id: offer.reason for offer in offers}


def judged(catalogue: Catalogue, case: Case, id: str, offers: dict[str, str], rating: int = 0) -> Judged:
    source, other = catalogue.chapter(case.chapter), catalogue.chapters.get(id)
    ruling = next((each for each in source.rulings if (each.strategy, each.chapter) == (case.strategy, id)), None)
    links = _links(catalogue, source, other) if other and other is not source else []
    return Judged(id, other, offers.get(id, ""), links, ruling, rating)


def _links(catalogue: Catalogue, source: Chapter, other: Chapter) -> list[tuple[str, list[Notion]]]:
    ways = {
        gettext("It teaches what “%(title)s” needs") % {"title": source.title}: (other.expected, source.prerequisites),
        gettext("It needs what “%(title)s” teaches") % {"title": source.title}: (other.prerequisites, source.expected),
        gettext("Both teach"): (other.expected, source.expected),
        gettext("Both need"): (other.prerequisites, source.prerequisites),
    }
    shared = {words: [catalogue.notions[n] for n in its if n in own] for words, (its, own) in ways.items()}
    return [(words, notions) for words, notions in shared.items() if notions]


def _asked(request: PageRequest, catalogue: Catalogue) -> Case | None:
    chapter, strategy = request.GET.get("chapter", ""), request.GET.get("strategy", "")
    return Case(chapter, Strategy(strategy)) if chapter in catalogue.chapters and strategy in tuple(Strategy) else None


def _act(request: PageRequest, course: Course, case: Case, judgement: Judgement | None) -> HttpResponse:
    catalogue, sent, here = catalogue_of(course), request.POST, address(course, "case", **case._asdict())
    if not judgement or "pick" in sent:
        if sent.get("pick") not in catalogue.chapters:
            raise Refused(gettext("Choose a chapter from the list."))
        name_pick(course, request.user, case, sent.get("pick", ""), list(offers_in(course, case)))
    elif sent.get("do") == "rate":
        rate(judgement, [sent.get(f"rating-{place}", "") for place in range(len(judgement.offered))])
    else:
        return done(request, rule(course, catalogue, catalogue.chapter(case.chapter), sent), here)
    return HttpResponseRedirect(here)
