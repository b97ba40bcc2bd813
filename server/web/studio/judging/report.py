"""What experts and students think of a course's suggestions."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext

from notions.errors import Refused
from server.accounts.models import Origin
from server.courses.models import Course
from server.insights.judging.agreement import agreement, poorly_rated
from server.insights.judging.models import RATINGS
from server.insights.usage.models import UseCount, UseScope
from server.insights.usage.opinions import Share, opinions_in
from server.insights.usage.surveys import surveys_of
from server.web.shared.params import page_of
from server.web.shared.replies import done, refusal
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.judging.case_page import judged, offers_in
from server.web.studio.tagging.catalogue import catalogue_of
from server.web.studio.tagging.rulings import rule
from server.web.studio.vocabulary import translated

_POOR_A_PAGE = 10  # each is advised on again


@studio_page
def advice(request: PageRequest, course: Course) -> HttpResponse:
    catalogue = catalogue_of(course)
    shown: dict[str, Any] = {}
    status = 200
    if request.method == "POST":
        try:
            news = rule(course, catalogue, catalogue.chapter(request.POST.get("after", "")), request.POST)
            return done(request, news, request.get_full_path())
        except Refused as error:
            shown, status = refusal(error)
    judgements = list(course.judgements.all())
    poor = [each for each in poorly_rated(judgements) if {each.case.chapter, each.chapter} <= catalogue.chapters.keys()]
    page = page_of(request, poor, _POOR_A_PAGE)
    shown |= {
        "has_cases": len(catalogue.chapters) > 1,
        "judgements": len(judgements),
        "own": sum(each.expert_id == request.user.pk for each in judgements),
        "experts": len({each.expert_id for each in judgements}),
        "agreement": agreement(judgements),
        "scale": RATINGS.values(),
        "page": page,
        "poor": [
            {
                "case": each.case,
                "source": catalogue.chapter(each.case.chapter),
                "verdicts": [translated(RATINGS[rating]) for rating in each.ratings],
                "judged": judged(catalogue, each.case, each.chapter, offers_in(course, each.case)),
            }
            for each in page
        ],
    }
    return show(request, course, "judging/advice", shown | _students(course), status)


def _students(course: Course) -> dict[str, Any]:
    """From the last count, over all that is kept. Simulated students stand in only while there are no others."""
    count = UseCount.objects.order_by("pk").last()
    tallies = count.tallies if count else {}
    real, simulated = (tallies.get(str(UseScope(who, course.slug, 0)), {}) for who in (Origin.PERSON, Origin.SIMULATED))
    tally = Counter[str](real or simulated)
    opinions = opinions_in(tally, tally, surveys_of(course.slug))
    followed = Share(gettext("Followed"), tally["followed/all"], tally["offered/all"])
    return {
        "count": count,
        "is_simulated": bool(simulated and not real),
        "followed": followed if tally["students_with_quiz"] >= opinions.fewest else None,
        "opinions": opinions,
    }
