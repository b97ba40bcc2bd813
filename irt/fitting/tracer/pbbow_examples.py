"""PB-BoW's training examples: a learner's bag at some moment, and other answers to predict from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from irt.ability import Belief, log_likelihood, weighed
from irt.arrays import Bools, Floats, Ints, logit
from irt.fitting.answers import Answers
from irt.fitting.replay import replay
from irt.fitting.tracer.perceptron import batches
from irt.tracer import Tracer

_BATCH = 256
_MOST_CELLS = 25_000_000  # in the bags of moments in order, which are all held at once
_HORIZON = 4  # answers ahead that a moment is scored on
_SEEN = range(3, 19)  # answers in a random bag
_UNSEEN = 30


@dataclass(frozen=True, eq=False)
class BagExamples:
    """Apart from `bags`, the arrays are (moments, answers to predict)."""

    bags: Floats
    item: Ints
    correct: Bools
    logits: Floats  # the 3PL layer's, at that moment
    weights: Floats  # every moment counts the same, and nothing counts past a learner's last answer

    @classmethod
    def of(
        cls, tracer: Tracer, bags: Floats, belief: Belief, answers: Answers, rows: Ints, real: Bools
    ) -> "BagExamples":
        item = answers.item[rows]
        chance = tracer.items[item].expected_chance(belief.mean[:, None], belief.variance[:, None])
        return cls(bags, item, answers.correct[rows], logit(chance), real / real.sum(axis=1, keepdims=True) / len(real))

    def some(self, moments: Ints) -> "BagExamples":
        bags, item, correct, logits, weights = (each.take(moments, axis=0) for each in vars(self).values())
        return BagExamples(bags, item, correct, logits, weights * (len(self.bags) / len(moments)))


def examples_in_order(tracer: Tracer, answers: Answers, rng: np.random.Generator) -> Iterator[BagExamples]:
    """Endless batches that predict a learner's next answers from their earlier ones, as a phone does."""
    chosen = rng.permutation(len(answers))[: _MOST_CELLS // tracer.columns.count]
    bags, belief = _just_before(chosen, tracer, answers)
    in_order = answers.runs.rows
    places = np.argsort(in_order)[chosen, None] + np.arange(_HORIZON)
    ahead = in_order[np.minimum(places, len(answers) - 1)]
    real = (places < len(answers)) & (answers.learner[ahead] == answers.learner[chosen, None])
    moments = BagExamples.of(tracer, bags, belief, answers, ahead, real)
    return map(moments.some, batches(len(chosen), _BATCH, rng))


def _just_before(chosen: Ints, tracer: Tracer, answers: Answers) -> tuple[Floats, Belief]:
    slot = np.full(len(answers), -1)
    slot[chosen] = np.arange(len(chosen))
    bags, (mean, variance) = tracer.columns.empty_bags(len(chosen)), np.empty((2, len(chosen)))
    for state, rows in replay(tracer, answers):
        learners = np.flatnonzero(slot[rows] >= 0)
        slots, belief = slot[rows[learners]], state.belief(learners, answers.time[rows[learners]])
        bags[slots], mean[slots], variance[slots] = state.bags[learners], belief.mean, belief.variance
    return bags, Belief(mean, variance)


def examples_at_random(tracer: Tracer, firsts: Answers, rng: np.random.Generator) -> Iterator[BagExamples]:
    """Endless batches that predict some of a learner's first answers from others, for unordered data.

    No bag is used twice, since the network would learn to recognise the learner by it.
    """
    runs = firsts.runs
    start_of_row = np.repeat(np.sort(runs.starts), runs.lengths[np.argsort(runs.starts)])
    nodes = Belief.newcomer(tracer.grade_means(firsts.grade).mean()).nodes()
    # (wrong or right, items, nodes)
    table = log_likelihood(tracer.items[np.arange(len(tracer.bank))[:, None]], np.array([[[False]], [[True]]]), nodes)
    for batch in count():
        if batch % (1 + len(firsts) // 2000) == 0:
            shuffled = runs.rows[np.argsort(start_of_row + rng.random(len(firsts)))]
        seen = min(int(rng.choice(_SEEN)), int(runs.lengths[0]) - 1)
        # Long records are drawn more than in proportion, because they hold many more pairs of answers.
        odds = runs.lengths[runs.lengths > seen] ** 1.5
        run = rng.choice(len(odds), _BATCH, p=odds / odds.sum())
        length, places = runs.lengths[run, None], np.arange(seen + _UNSEEN)
        rows = shuffled[runs.starts[run, None] + (rng.integers(length) + places) % length]
        item, correct = firsts.item[rows[:, :seen]], firsts.correct[rows[:, :seen]]
        bags = tracer.columns.empty_bags(_BATCH)
        for step in range(seen):
            tracer.columns.add(bags, item[:, step], correct[:, step])
        belief = weighed(nodes, table[correct.T.astype(int), item.T].sum(axis=0))
        yield BagExamples.of(tracer, bags, belief, firsts, rows[:, seen:], places[seen:] < length)
