"""Trains a course's policy on the students who are not held out, and evaluates the very weights that would be used."""

from dataclasses import asdict
from functools import partial

import numpy as np
from django.utils import timezone

from irt.arrays import Ints
from irt.deep.next_chapter_scores import Ranking, baselines, changes, moves
from irt.deep.paths import policy as path_policy
from irt.deep.visits import Visits
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress
from notions.advice.planning.plan import LearnedPlan
from notions.advice.planning.ways import ways_of
from notions.course.release import digest_of
from notions.errors import Refused
from notions.learner.records import Goal
from notions.learner.state import Learner
from server.courses.models import Course
from server.fitting import steps
from server.fitting.evidence import load_evidence
from server.fitting.least_data import FEWEST_JUDGES
from server.insights.planning import simulation
from server.insights.planning.evaluation import FEWEST_CHANGES, Guesses, PlanEvaluation, stamp_of
from server.insights.planning.ordering import by_chapter, learned_plans
from server.traces.learners import live

_SEED = 0
_MOST_CHANGES = 5000  # each takes a row of scores as long as the course
_METHODS = {
    "model": "The learned model",
    "popularity": "The most popular chapters",
    "Markov": "What most often follows (Markov)",
}


def train(course: Course, progress: Progress) -> dict[str, object]:
    """Returns the policy's result fields, and stores nothing."""
    progress(steps.READING)
    if not (release := live(course)):
        raise Refused("The course has not been published.")
    simulation.goals_in(release)  # refuses before minutes of training, not after
    needs, evidence = ways_of(release).needs, load_evidence(course.slug, release.outline)
    answers = by_chapter(evidence.answers, release)
    training, test = answers[~evidence.held_out], Visits.of(answers[evidence.held_out])
    weights = path_policy.train(needs, training, _SEED, progress, path_policy.STEPS)
    policy = path_policy.load(weights, needs)
    left = np.random.default_rng(_SEED).permutation(changes(test))[:_MOST_CHANGES]
    evaluation = PlanEvaluation(
        students=training.learner_count,
        held_out_students=test.openings[left].learner_count,
        changes=len(left),
        guesses=_guesses(policy, training, test, left),
        race=simulation.compare_planners(release, partial(_one_plan, policy), _SEED, progress),
    )
    stamps = {"digest": digest_of(weights), "chapters": stamp_of(release)}
    return {"weights": weights, "evaluation": asdict(evaluation), "trained": timezone.now(), **stamps}


def _guesses(policy: path_policy.PathPolicy, training: Answers, test: Visits, left: Ints) -> tuple[Guesses, ...]:
    if len(left) < FEWEST_CHANGES or test.openings[left].learner_count < FEWEST_JUDGES:
        return ()
    scores = baselines(moves(Visits.of(training), len(policy.graph.chapters)), test.chapter[left])
    scores["model"] = policy.next_chapter.after(test, left)
    measures = {words: Ranking.of(scores[method], test, left).measures() for method, words in _METHODS.items()}
    return tuple(
        Guesses(words, *(own[name](np.ones(len(left))) for name in ("HITS@3", "NDCG", "F1")))
        for words, own in measures.items()
    )


def _one_plan(
    policy: path_policy.PathPolicy, learner: Learner, goal: Goal, answers: Answers, now: float
) -> LearnedPlan:
    return learned_plans(policy, [(learner, goal)], by_chapter(answers, learner.release), now)[0]
