"""Study plans: quizzes to a goal, for simulated learners.

The course. The Common Core map (78 chapters), with 24 or more generated four-choice questions a chapter, labelled
easy, medium or hard. The engine has those labels and no fitted model. A chapter's "way" is every chapter that it
needs, directly or not.

The goals. Every chapter whose way has at least 8 chapters, in turn. The learner is in the goal's grade.

The learners, all simulated. A chapter is known or it is not: there is no ability and no logistic curve, as there is in
PPO's training and in the engine. A known chapter is answered right 95, 90 or 85 times in 100, by label, and an unknown
one 35, 25 or 20. Each question teaches its chapter with chance 0.2, divided by 10 for each direct prerequisite that is
not known; chapters in one cycle do not hold each other back, and prerequisites that nothing teaches are known. A newly
learned chapter is forgotten with chance 0.01 a night, until it is practised on a later day. Four quizzes a day.

Starting knowledge. A share drawn evenly from 25% to 75% of the way, and the same share of the other chapters up to the
goal's grade; never the goal. Each known chapter is drawn at random from those whose prerequisites are known already.
History. The engine has seen one quiz, which taught nothing, on each known chapter with chance 1/2 and on each unknown
one of those with chance 1/5, in the days before. That is the main case. Three
others are reported on fewer learners: no history; knowledge scattered with no regard to prerequisites; nothing known.

The methods. Every quiz is a real sitting of five questions, reviews included, and each counts as one. A chapter
is passed when it is mastered, and every method skips one that is passed already.
  Course order: every chapter up to the goal, by grade, with prerequisites pulled ahead of what needs them.
  Prerequisites in order: the same, on the goal's way alone. Both are run in two forms, one that never goes back and
    one that always takes the first chapter not passed, and the better form stands for each.
  Top recommendation: starts at the goal, then takes the main action of a student who has no goal. It goes back to
    the goal whenever it passes a chapter.
  Graph planner: the first step of `plan`, replanned after every quiz.
  PPO: the same, given a learned order, which is refreshed each night. It never trains on these learners.
  As a control, and no baseline: the goal's own quiz, again and again.

Reached. The goal is mastered and the learner truly knows it, both at once. A method that has nothing left to offer
before then is given the goal's quiz, which counts. A run stops at 150 quizzes and counts as 150.

The figures. Mean quizzes, and the share of learners who reached the goal. Every method meets the same learners with
the same luck, and 95% intervals resample learners, paired.
A second control is told what the learner knew at the start. A quick run has learners of its own.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import planning_goals
import planning_replan
from loopback import scratch_home
from report import Figure, Measure, Options, run
from tracing import on_torch


def jobs(options: Options) -> Iterator[Figure]:
    """Each school in a process of its own, since Django opens one database."""
    for size in (60,) if options.quick else (300, 3000):
        with ProcessPoolExecutor(1, get_context("spawn")) as apart:
            yield from apart.submit(_jobs_in_a_school, size).result()


def _jobs_in_a_school(size: int) -> list[Figure]:
    with scratch_home():
        import planning_jobs

        return list(planning_jobs.measure(size))


PARTS: dict[str, Measure] = {
    "goals": planning_goals.figures,
    "replan": planning_replan.figures,
    "jobs": jobs,
    "topics": on_torch("planning_topics"),
    "speed": on_torch("planning_speed"),
}

if __name__ == "__main__":
    run(__doc__, PARTS)
