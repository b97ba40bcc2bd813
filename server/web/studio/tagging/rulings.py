"""Pinning or forbidding a suggestion, from a chapter's page or from a judged case."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext, gettext_lazy

from irt.strategy import Strategy
from notions.course.content import Chapter, Ruling
from notions.errors import Refused
from server.courses.models import Course
from server.courses.rulings import add_ruling, remove_ruling
from server.web.studio.tagging.catalogue import Catalogue
from server.web.studio.vocabulary import translated

_DONE = {
    "pin": gettext_lazy("Pinned “%(title)s” in %(strategy)s. Students see the change when you publish."),
    "forbid": gettext_lazy("Forbade “%(title)s” in %(strategy)s. Students see the change when you publish."),
    "lift": gettext_lazy("Lifted the ruling on “%(title)s” in %(strategy)s. Students see the change when you publish."),
}


def rule(course: Course, catalogue: Catalogue, source: Chapter, sent: Mapping[str, Any]) -> str:
    """Carries out a form, and says what was done."""
    do, other = sent.get("do", ""), catalogue.chapters.get(sent.get("other", ""))
    if not other or do not in _DONE or sent.get("strategy") not in tuple(Strategy):
        raise Refused(gettext("Choose a strategy and a chapter from the lists."))
    ruling = Ruling(Strategy(sent["strategy"]), other.id, pinned=do == "pin")
    (remove_ruling if do == "lift" else add_ruling)(course, source.id, ruling)
    return _DONE[do] % {"title": other.title, "strategy": translated(ruling.strategy)}
