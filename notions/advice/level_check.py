"""What a level check says of a student, and where a test or a level check sends them."""

from enum import Enum, auto

from notions.advice.standings import Standings
from notions.advice.suggestions import Suggestion, Why
from notions.learner.brief import Purpose
from notions.learner.records import SittingEnd
from notions.learner.state import Learner

_CLEAR_LEAD = 0.5  # of ability over the grade's mean, in standard deviations
_POOR, _GOOD = 0.3, 0.7  # shares of right answers


class Start(Enum):
    BEHIND = auto()
    READY = auto()
    STRONG = auto()


def start_of(learner: Learner, right: int, asked: int) -> Start:
    """The questions adapt, so only a poor score speaks for itself."""
    lead = float(learner.belief(learner.latest).mean[0]) - learner.release.tracer.parameters.grade_mean(learner.grade)
    share = right / max(asked, 1)
    if share <= _POOR or (lead < -_CLEAR_LEAD and share <= 0.5):
        return Start.BEHIND
    return Start.STRONG if lead > _CLEAR_LEAD and share >= _GOOD else Start.READY


def to_work_on(learner: Learner, standings: Standings, after: SittingEnd) -> list[Suggestion]:
    """The chapters of what was missed, the weakest notion first.

    After a level check, a student who is behind starts in the lowest grade, and nobody else is sent down for a slip.
    """
    found = _missed(learner, standings, after)
    if after.purpose is not Purpose.PLACEMENT:
        return found
    if start_of(learner, after.right, after.asked) is Start.BEHIND:
        return sorted(found, key=lambda each: (each.chapter.grade, standings.graph.order[each.chapter.id]))
    return [each for each in found if each.chapter.grade == standings.grade]


def _missed(learner: Learner, standings: Standings, after: SittingEnd) -> list[Suggestion]:
    tries = sorted((last.time, place) for place, last in learner.tries.items() if last.time <= after.time)
    latest = [place for _time, place in tries[max(len(tries) - after.asked + after.unanswered, 0) :]]
    listings = [learner.release.outline.listings[place] for place in latest if not learner.tries[place].correct]
    known = standings.notions(notion for listing in listings for notion in listing.notions)
    found = [
        Suggestion(chapter, Why.WEAK_NOTION, (notion,))
        for listing in listings
        for notion in listing.notions
        for chapter in (standings.links.teacher_of(notion, standings.grade), standings.graph.chapters[listing.chapter])
        if chapter and not known[notion].is_mastered
    ]
    return sorted(found, key=lambda each: known[each.notions[0]].level or 0)
