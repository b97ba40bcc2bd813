"""Which of a question's earlier keys an expert is offered a regrade for."""

from dataclasses import dataclass

from notions.course.question import Question
from notions.learner.regrades import can_regrade
from server.courses.models import Course
from server.insights.quality.models import Analysis, Statistics
from server.releases.models import live_release
from server.traces.models import RegradeOrder
from server.traces.regrade_orders import KeyHistory


@dataclass(frozen=True)
class RegradeOffer:
    old: Question
    statistics: Statistics | None
    possible: bool
    waiting: bool  # ordered, and waiting for the new key to be published


def regrade_offers(course: Course, history: KeyHistory) -> list[RegradeOffer]:
    """The earlier keys to offer a regrade for, leaving out any that was only ever in the draft."""
    draft = history.draft
    statistics = {row.item: row for row in course.statistics.filter(question=draft.id)}
    orders = list(course.regrades.filter(question=draft.id))
    settled = {order.old_item for order in orders if order.state == RegradeOrder.State.IN_FORCE}
    waiting = {o.old_item for o in orders if o.state == RegradeOrder.State.WAITING}
    met = {
        *statistics,
        *waiting,
        *(order.new_item for order in orders if order.began),
        *_answered_keys(course, history),
    }
    return [
        RegradeOffer(old, statistics.get(old.item), can_regrade(old, draft), old.item in waiting)
        for old in history.earlier
        if old.item in met and old.item not in settled and old.sealed == draft.sealed
    ]


def _answered_keys(course: Course, history: KeyHistory) -> list[str]:
    """The keys that students may have answered under. Until the last release is analysed, that is all of them."""
    analysis, live = Analysis.objects.filter(course=course).first(), live_release(course)
    published = [history.live.item] if history.live else []
    if live and live.number > 1 and (not analysis or analysis.made < live.created):
        return [old.item for old in history.earlier]
    return published + (analysis.old_items if analysis else [])
