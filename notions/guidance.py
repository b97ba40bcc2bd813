"""Where a student stands in the notion graph: what they know, what is next, and what stands in the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from notions.course import Chapter
from notions.learner import Learner
from notions.mastery import Mastery, Standing, chapter_mastery, mastery
from notions.recommendation import Suggestion, Why, teacher_of

SHAKY_BELOW = 0.5


class Footing(StrEnum):
    KNOWN = "known"
    STARTED = "started"
    READY = "ready"
    BLOCKED = "blocked"  # advice only: every chapter stays open


@dataclass(frozen=True)
class Need:
    """A chapter's prerequisite, and the chapter to learn it in."""

    notion: str
    teacher: Chapter
    mastery: Mastery
    in_the_way: bool


@dataclass(frozen=True)
class Place:
    chapter: Chapter
    mastery: Mastery
    needs: tuple[Need, ...]

    @property
    def footing(self) -> Footing:
        if self.mastery.standing is Standing.MASTERED:
            return Footing.KNOWN
        if any(need.in_the_way for need in self.needs):
            return Footing.BLOCKED
        return Footing.STARTED if self.mastery.questions else Footing.READY


def places(learner: Learner, chapters: Sequence[Chapter], now: float) -> list[Place]:
    """A prerequisite that no other chapter of the same or a lower grade teaches is left out."""
    outline = learner.release.outline
    teachers = {
        (chapter.id, notion): teacher
        for chapter in chapters
        for notion in chapter.prerequisites
        if (teacher := teacher_of(outline.graph, notion, chapter.grade, outline.pools, besides=chapter.id))
        and teacher.grade <= chapter.grade
    }
    known = mastery(learner, {notion for _, notion in teachers}, now)
    levels = chapter_mastery(learner, [chapter.id for chapter in chapters], now)
    needs: dict[str, list[Need]] = {chapter.id: [] for chapter in chapters}
    for (chapter, notion), teacher in teachers.items():
        needs[chapter].append(Need(notion, teacher, known[notion], _in_the_way(known[notion], teacher, learner)))
    return [Place(chapter, levels[chapter.id], tuple(needs[chapter.id])) for chapter in chapters]


def _in_the_way(known: Mastery, teacher: Chapter, learner: Learner) -> bool:
    """What an earlier grade teaches is taken as known until answers say otherwise."""
    if known.level is None:
        return False
    return known.level < SHAKY_BELOW if known.questions else teacher.grade >= learner.grade


def next_step(learner: Learner) -> Suggestion | None:
    """The last quiz's best suggestion that has not been taken up; or else where the student's grade goes on."""
    outline, past = learner.release.outline, learner.past
    if offer := past.last_offer:
        for chapter in offer.chapters:
            if chapter in outline.pools and (chapter not in past.studied or past.studied[chapter].time <= offer.time):
                return Suggestion(outline.graph.chapters[chapter], Why.SUGGESTED)
    playable = [chapter for chapter in outline.graph.chapters.values() if chapter.id in outline.pools]
    if fresh := [chapter for chapter in playable if chapter.id not in past.studied]:
        return Suggestion(min(fresh, key=lambda c: (c.grade < learner.grade, abs(c.grade - learner.grade))), Why.NEXT)
    return Suggestion(min(playable, key=lambda c: past.studied[c.id].time), Why.EARLIER) if playable else None
