"""Trains a course's policy on the students who are not held out, and evaluates the very weights that would be used."""

import logging
from dataclasses import asdict
from functools import partial

from django.utils import timezone
from threadpoolctl import threadpool_limits

from irt.deep import path_policy
from irt.deep.visits import Visits
from irt.fitting.answers import Answers
from irt.fitting.stack import Progress
from notions.errors import Refused
from notions.learner import Learner
from notions.plan import LearnedPlan
from notions.plan_ways import ways_of
from notions.records import Goal
from notions.release import digest_of
from server.courses.models import Course
from server.planning import racing
from server.planning.evaluation import Evaluation, stamp_of
from server.planning.guessing import changes_in, guesses
from server.planning.models import Policy
from server.planning.ordering import by_chapter, learned_plans
from server.planning.policies import fail, running
from server.releases import steps
from server.traces.evidence import load_evidence
from server.traces.learners import live

_SEED = 0

_log = logging.getLogger("django.jobs")


def train(pk: int) -> None:
    """Of a policy that is marked as running. Whatever goes wrong is written on it."""

    def tell(step: str) -> None:
        running(pk).update(note=step)

    if not (policy := running(pk).first()):
        return
    try:
        with threadpool_limits(1):
            found = _trained(policy.course, tell)
    except Refused as error:
        fail(running(pk), str(error))
    except Exception as error:
        _log.exception("The plans of %s could not be learned.", policy.course.slug)
        fail(running(pk), f"{type(error).__name__}: {error}")
    else:
        running(pk).update(state=Policy.State.TRAINED, note="", trained=timezone.now(), **found)


def _trained(course: Course, progress: Progress) -> dict[str, object]:
    progress(steps.READING)
    if not (release := live(course)):
        raise Refused("The course has not been published.")
    racing.goals_in(release)  # refuses before minutes of training, not after
    needs, evidence = ways_of(release).needs, load_evidence(course.slug, release.outline)
    answers = by_chapter(evidence.answers, release)
    training, test = answers[~evidence.held_out], Visits.of(answers[evidence.held_out])
    weights = path_policy.train(needs, training, _SEED, progress, path_policy.STEPS)
    policy, left = path_policy.load(weights, needs), changes_in(test, _SEED)
    evaluation = Evaluation(
        students=training.learner_count,
        held_out_students=test.openings[left].learner_count,
        changes=len(left),
        guesses=guesses(policy, training, test, left),
        race=racing.race(release, partial(_one_plan, policy), _SEED, progress),
    )
    stamps = {"digest": digest_of(weights), "chapters": stamp_of(release)}
    return {"weights": weights, "evaluation": asdict(evaluation), **stamps}


def _one_plan(
    policy: path_policy.PathPolicy, learner: Learner, goal: Goal, answers: Answers, now: float
) -> LearnedPlan:
    return learned_plans(policy, [(learner, goal)], by_chapter(answers, learner.release), now)[0]
