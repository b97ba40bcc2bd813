"""A study plan: the shortest way from what a student knows to their goal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from notions.advice.planning.checks import route
from notions.advice.planning.plan import Activity, LearnedPlan, Plan, Reason, Step
from notions.advice.planning.reviews import with_reviews
from notions.advice.planning.standing import Survey, survey
from notions.advice.planning.ways import ways_of
from notions.course.content import Chapter
from notions.learner.brief import Brief
from notions.learner.records import Goal
from notions.learner.state import Learner

_LIKELY_STEPS = {Activity.QUIZ: 3, Activity.LESSON: 0, Activity.CHECK: 1, Activity.REVIEW: 1}  # a lesson and two goes
_LESSONS_AHEAD = 3  # chapters; a lesson is looked up in its chapter's file, so only for those that come soon


def plan(learner: Learner, goal: Goal, now: float, learned: LearnedPlan | None = None) -> Plan:
    """Follows the server's `learned` order while that is fresh and valid, and otherwise the notion graph."""
    outline, ways = learner.release.outline, ways_of(learner.release)
    targets = [chapter for chapter in dict.fromkeys(goal.chapters) if chapter in ways.bit]
    found = survey(learner, targets, now)
    order = _followed(learner, learned, found, targets) if learned and learned.is_fresh(learner, goal, now) else None
    chosen = order or route(learner, found, targets)
    tested = [each for each in targets if ways.bit[each] & found.passed] if goal.due and now < goal.due else []
    steps = with_reviews(learner, list(_steps(learner, chosen, found, set(targets))), tested, now)

    def chapters(ids: Sequence[str]) -> tuple[Chapter, ...]:
        return tuple(outline.graph.chapters[id] for id in ids)

    assumed = ways.listed(found.left & ~ways.set_of(chosen))
    return Plan(
        goal,
        chapters(targets),
        tuple(steps),
        reached=not steps and any(each in outline.pools or each in learner.past.read for each in targets),
        behind=chapters(ways.listed(found.way & ~found.left & ~found.unmet)),
        assumed=chapters(assumed),
        untaught=tuple(dict.fromkeys(notion for chapter in chosen for notion in ways.untaught(chapter))),
        likely_steps=max(len(steps), sum(_LIKELY_STEPS[step.activity] for step in steps) + len(assumed)),
        learned=bool(order),
    )


def _followed(learner: Learner, learned: LearnedPlan, found: Survey, targets: list[str]) -> dict[str, int] | None:
    """The learned order; None if it misses the goal, skips an unmet chapter or breaks a prerequisite."""
    ways = ways_of(learner.release)
    order = [chapter for chapter in dict.fromkeys(learned.chapters) if ways.bit.get(chapter, 0) & found.left]
    waiting = ways.set_of(order)
    if found.left & (found.unmet | found.doubted | ways.set_of(targets)) & ~waiting:
        return None
    for chapter in order:
        if ways.under[chapter] & waiting:
            return None
        waiting &= ~ways.bit[chapter]
    return dict.fromkeys(order, 0)


def _steps(learner: Learner, chosen: Mapping[str, int], found: Survey, targets: set[str]) -> Iterator[Step]:
    outline, ways = learner.release.outline, ways_of(learner.release)
    chapters = outline.graph.chapters
    users = [*reversed(ways.listed(found.left)), *ways.listed(found.left & found.unmet)]
    needed_by = {need: id for id in users for need in ways.needs[id]}
    likely = {id for id in chosen if chapters[id].grade < learner.grade and not ways.under[id] & found.unmet} - targets
    offered: set[str] = set()
    for place, (id, skips) in enumerate(chosen.items()):
        chapter, leads_to = chapters[id], chapters.get(needed_by.get(id, ""))
        unmet, playable = bool(ways.bit[id] & found.unmet), id in outline.pools
        doubted = bool(ways.bit[id] & found.doubted)
        is_check = playable and not unmet and (skips > 0 or doubted or id in likely)
        if not is_check and (place < _LESSONS_AHEAD or not playable):
            for each in (*ways.readings(id), id):
                if each not in offered and (lesson := _lesson(learner, chapters[each])):
                    offered.add(each)
                    yield replace(lesson, leads_to=leads_to if each == id else chapter)
        if playable:
            reason = Reason.GOAL if id in targets else Reason.NEEDED
            reason = Reason.AGAIN if unmet else Reason.DOUBT if doubted else Reason.SHORTCUT if skips else reason
            activity = Activity.CHECK if is_check else Activity.QUIZ
            yield Step(activity, reason, chapter, Brief.of_chapter(id), leads_to=leads_to, skips=skips)


def _lesson(learner: Learner, chapter: Chapter) -> Step | None:
    """The lesson before a go at the chapter's quiz: the next unread one, or else the one read longest ago."""
    read, scores = learner.past.read.get(chapter.id, {}), learner.past.scores.get(chapter.id)
    if read and (not scores or max(read.values()) >= scores[-1].time):
        return None
    reading = learner.release.text(chapter.id).reading
    lessons = [*range(1, len(reading.lessons) + 1), *([0] if reading.essential else [])]
    if not lessons:
        return None
    reason = Reason.READ_AGAIN if scores else Reason.READ_FIRST
    return Step(Activity.LESSON, reason, chapter, None, min(lessons, key=lambda lesson: read.get(lesson, -1.0)))
