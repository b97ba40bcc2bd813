"""Pinning or forbidding a suggestion, from a chapter's page or from a judged case."""

from collections.abc import Mapping
from typing import Any

from irt.strategy import Strategy
from notions.course.content import Chapter, Ruling
from notions.errors import Refused
from server.courses.models import Course
from server.courses.rulings import add_ruling, remove_ruling
from server.web.studio.tagging.catalogue import Catalogue

_DONE = {"pin": "Pinned", "forbid": "Forbade", "lift": "Lifted the ruling on"}


def rule(course: Course, catalogue: Catalogue, source: Chapter, sent: Mapping[str, Any]) -> str:
    """Carries out a form, and says what was done."""
    do, other = sent.get("do", ""), catalogue.chapters.get(sent.get("other", ""))
    if not other or do not in _DONE or sent.get("strategy") not in tuple(Strategy):
        raise Refused("Choose a strategy and a chapter from the lists.")
    ruling = Ruling(Strategy(sent["strategy"]), other.id, pinned=do == "pin")
    (remove_ruling if do == "lift" else add_ruling)(course, source.id, ruling)
    return f"{_DONE[do]} “{other.title}” in {ruling.strategy}. Students see the change when you publish."
