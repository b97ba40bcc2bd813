"""What a report's address asks for: one of the class's courses, and one of its students."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils import translation

from notions.course.release import Release
from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.reports.class_cards import ClassCards, StudentCard, releases_of
from server.integrations.incoming.models import Statement
from server.web.shared.params import row_asked
from server.web.shared.roles import Page, PageRequest
from server.web.tutor.access import address, class_page, show

UPDATING = "Still being updated: download again in a moment"
EARLIER = "Earlier figures: download again in a moment for the latest"

Report = Callable[[PageRequest, SchoolClass, Release], HttpResponse | dict[str, Any]]


def report_page(template: str) -> Callable[[Report], Page]:
    """Decorates a report's view, which gets the live release and returns a download or a template context."""

    def decorate(view: Report) -> Page:
        @class_page
        @wraps(view)
        def with_release(request: PageRequest, school_class: SchoolClass) -> HttpResponse:
            releases = releases_of(school_class)
            if not releases:
                return show(request, school_class, f"reports/{template}", {"waiting": school_class.courses.exists()})
            release = chosen_release(request, releases)
            with translation.override("en" if "csv" in request.GET else translation.get_language()):
                shown = view(request, school_class, release)
            if isinstance(shown, HttpResponse):
                return shown
            slug = release.manifest.course
            common = {"releases": releases, "course": slug, "media": address(school_class, "media", course=slug)}
            return show(request, school_class, f"reports/{template}", common | shown)

        return with_release

    return decorate


def chosen_release(request: PageRequest, releases: list[Release]) -> Release:
    slug = request.GET.get("course")
    for release in releases:
        if not slug or release.manifest.course == slug:
            return release
    raise Http404


def chosen_student(request: PageRequest, school_class: SchoolClass) -> QuerySet[User]:
    """The student that the query names, as a queryset of one."""
    return User.objects.filter(pk=row_asked(request, "student", school_class.students).pk)


def with_tools(cards: ClassCards) -> ClassCards:
    """Has each card name the other tools whose answers are part of its figures."""
    counted = Statement.objects.counting().filter(
        activity__course=cards.release.manifest.course, actor__student__in=[card.pk for card in cards.students]
    )
    tools = defaultdict(list)
    for student, name in counted.values_list("actor__student", "source__name").order_by("source__name").distinct():
        tools[student].append(name)
    return replace(cards, students=[card._replace(tools=tuple(tools[card.pk])) for card in cards.students])


def freshness(card_sets: list[ClassCards], step: str, behind: int | None = None) -> dict[str, Any]:
    """The context of reports/freshness.html. `step` is the address that updates these cards."""
    total = sum(len(cards.students) for cards in card_sets)
    behind = sum(len(cards.behind) for cards in card_sets) if behind is None else behind
    return {
        "step": step,
        "behind": behind,
        "left_out": sum(len(cards.left_out) for cards in card_sets),
        "ready": total - behind,
        "total": total,
        "oldest": min(filter(None, (cards.oldest for cards in card_sets)), default=None),
    }


def note_on(card: StudentCard) -> str:
    """The note beside a student in a download, where the page shows a label."""
    if not card.current:
        return EARLIER if card.has_figures else UPDATING
    tools = f"With answers from {', '.join(card.tools)}" if card.tools else ""
    return "; ".join(filter(None, ["Simulated" if card.simulated else "", tools]))
