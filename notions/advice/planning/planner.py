"""A study plan: the adviser's main action, and then the rest of the way to the goal."""

from notions.advice.advising import advise, targets_of
from notions.advice.planning.plan import LearnedPlan, Plan
from notions.advice.planning.ways import ways_of
from notions.advice.route import steps_along
from notions.advice.suggestions import Advice
from notions.learner.records import Goal
from notions.learner.state import Learner

_STEPS_A_CHAPTER = 3  # a lesson and two goes


def plan(learner: Learner, goal: Goal, now: float, learned: LearnedPlan | None = None) -> Plan:
    return plan_of(advise(learner, now, goal, learned), learner, goal)


def plan_of(advice: Advice, learner: Learner, goal: Goal) -> Plan:
    standings, ways, targets = advice.standings, ways_of(learner.release), targets_of(learner, goal)
    steps = steps_along(standings, advice.way, targets)
    if steps and (main := advice.main):
        steps = [main, *(step for step in steps if step.chapter is not main.chapter or not main.is_a_chapter)]
    ahead = {step.chapter.id for step in steps}
    under = [ways.chapters[id] for id in ways.listed(ways.with_all_under(c.id for c in targets)) if id not in ahead]
    met = standings.positions(chapter for chapter in under if chapter.id in learner.past.met)
    behind = [each.chapter for each in met if each.mastery.is_mastered]
    assumed = [chapter for chapter in under if chapter.id in standings.playable and chapter not in behind]
    return Plan(
        goal,
        tuple(targets),
        tuple(steps),
        reached=not steps and any(c.id in standings.playable or c.id in learner.past.read for c in targets),
        behind=tuple(behind),
        assumed=tuple(assumed) if steps else (),
        untaught=tuple(dict.fromkeys(notion for step in steps for notion in ways.untaught(step.chapter.id))),
        likely_steps=sum(_STEPS_A_CHAPTER if step.is_a_chapter else 1 for step in steps),
        learned=advice.is_learned,
    )
