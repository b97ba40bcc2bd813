"""What to study next. The result, home, the map, the plan, the studio and the tutor's pages all ask here."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import partial

from irt.strategy import Strategy
from irt.tracer import DAY
from notions.advice.adviser import suggestions_for
from notions.advice.level_check import to_work_on
from notions.advice.links import Links
from notions.advice.planning.plan import LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.advice.route import Route
from notions.advice.situation import Situation
from notions.advice.standings import Standings
from notions.advice.suggestions import Advice
from notions.course.content import QUIZ_LENGTH, Chapter
from notions.course.graph import NotionGraph
from notions.learner.brief import Brief, Purpose
from notions.learner.mastery import MASTERED_QUESTIONS, Mastery
from notions.learner.past import Past
from notions.learner.records import Goal, SittingEnd, replay_order
from notions.learner.state import Learner
from notions.quiz.question_pools import due_notions, groups, review_brief

_FAINT = 0.8  # chance of recall
_A_WHILE = 14 * DAY  # fsrs brings a notion back within a day of one slip, which would crowd out the way to a goal
_STEERING = Purpose.CHAPTER, Purpose.TEST, Purpose.PLACEMENT  # a review or some practice leaves the advice as it was


def advise(learner: Learner, now: float, goal: Goal | None = None, learned: LearnedPlan | None = None) -> Advice:
    """`goal` is the learner's own, unless a test's goal is given as it now stands."""
    standings, past, goal = Standings.of(learner, now), learner.past, goal or learner.goal
    steering = [end for end in past.recent if end.purpose in _STEERING] or past.studied.values()
    after = max(steering, key=replay_order, default=None)
    is_fresh = goal and learned and learned.is_fresh(learner, goal, now)
    route = _route_to(learner, standings, goal, learned if is_fresh else None) if goal else None
    student = Situation(
        standings,
        _as_before(past, after),
        after,
        route,
        missed=to_work_on(learner, standings, after) if after and after.purpose is not Purpose.CHAPTER else (),
        tested=targets_of(learner, goal) if goal and now < (goal.due or now) else (),
        lessons_of=partial(_lessons_of, learner),
        review_of=partial(_review_of, learner, now),
        has_questions=lambda brief: bool(groups(brief, learner)),
    )
    way = tuple(route.way) if route else ()
    return Advice(standings, suggestions_for(student), after, way, bool(route and route.is_learned))


def _route_to(learner: Learner, standings: Standings, goal: Goal, learned: LearnedPlan | None) -> Route | None:
    targets = targets_of(learner, goal)
    if not (way := [c for c in standings.way_to(targets) if c.id in standings.playable or _is_unread(learner, c)]):
        return None
    order, ways = _in_learned_order(standings, way, learned) if learned else None, ways_of(learner.release)
    return Route(targets, order or way, set(ways.listed(ways.with_all_under(c.id for c in targets))), bool(order))


def _as_before(past: Past, after: SittingEnd | None) -> Past:
    """The offer that followed `after` is this very advice, so it must not mark its own chapters down."""
    if (last := past.last_offer) and not (after and last.sitting == after.sitting):
        return replace(past, suggested=past.suggested | dict.fromkeys(last.chapters, last.time))
    return past


def needs_a_level_check(learner: Learner) -> bool:
    """Until one is finished, or the student has found their own way into the course."""
    past = learner.past
    is_new = not (past.is_placed or past.met or past.studied or learner.goal)
    return is_new and bool(learner.release.outline.placement_pools)


def targets_of(learner: Learner, goal: Goal) -> list[Chapter]:
    chapters = learner.release.outline.graph.chapters
    return [chapters[id] for id in dict.fromkeys(goal.chapters) if id in chapters]


def _lessons_of(learner: Learner, chapter: Chapter) -> list[int]:
    reading = learner.release.text(chapter.id).reading
    return [*range(1, len(reading.lessons) + 1), *([0] if reading.essential else [])]


def _is_unread(learner: Learner, chapter: Chapter) -> bool:
    return chapter.id not in learner.past.read and bool(_lessons_of(learner, chapter))


def _in_learned_order(standings: Standings, way: list[Chapter], learned: LearnedPlan) -> list[Chapter] | None:
    """None if that order leaves out a chapter of the way, or puts one before what it needs."""
    places = {id: place for place, id in enumerate(learned.chapters)}
    if not all(chapter.id in places for chapter in way):
        return None
    needs = ((need.provider, each.chapter) for each in standings.positions(way) for need in each.obstacles)
    is_sound = all(places.get(first.id, -1) < places[then.id] for first, then in needs if first)
    return sorted(way, key=lambda chapter: places[chapter.id]) if is_sound else None


def _review_of(learner: Learner, now: float, notions: Container[str] | None) -> Brief | None:
    """Of those of `notions` that have long been fading; with None, of all that is due. At most one a day."""
    if now - learner.past.reviewed < DAY:
        return None
    if notions is None:
        return brief if (brief := review_brief(learner, now)).notions else None
    old = (n for n in due_notions(learner, now) if n in notions and now - learner.memories[n].reviewed >= _A_WHILE)
    faint = [notion for notion in old if learner.memories[notion].recall(now) < _FAINT]
    return Brief(Purpose.REVIEW, notions=tuple(faint[:QUIZ_LENGTH])) if faint else None


def advise_supposed(graph: NotionGraph, playable: Container[str], source: Chapter, strategy: Strategy) -> Advice:
    """For a student of the chapter's grade who has just taken its quiz.

    After revision they have tried nothing else. Otherwise they have mastered the chapters of that grade which come
    before it; and after deepening, the chapter too.
    """
    earlier = [
        c for c in graph.chapters.values() if c.grade == source.grade and graph.order[c.id] < graph.order[source.id]
    ]
    mastered: Sequence[Chapter] = [] if strategy is Strategy.REVISION else earlier
    mastered = [*mastered, source] if strategy is Strategy.DEEPENING else mastered
    known, begun, fresh = Mastery(1.0, MASTERED_QUESTIONS), Mastery(0.6, QUIZ_LENGTH), Mastery(0.5, 0)
    chapters = {source.id: begun} | {chapter.id: known for chapter in mastered}
    notions = dict.fromkeys(source.expected, begun) | {n: known for chapter in mastered for n in chapter.expected}
    end = SittingEnd(id="", course="", time=0, sitting="", chapter=source.id, right=0, asked=0, strategy=strategy)
    standings = Standings(
        Links(graph, playable),
        source.grade,
        studied := {source.id: end},
        lambda ids: {id: notions.get(id, fresh) for id in ids},
        lambda ids: {id: chapters.get(id, fresh) if id in playable else Mastery(None, 0) for id in ids},
    )
    return Advice(standings, suggestions_for(Situation(standings, Past(studied, recent=(end,)), end)), end)
