"""The next-chapter model on a course's held-out students, beside popularity and a first-order Markov chain."""

import numpy as np
from sklearn.metrics import f1_score

from irt.arrays import Floats, Ints
from irt.deep.path_policy import PathPolicy
from irt.deep.visits import Visits
from irt.fitting.answers import Answers
from server.planning.evaluation import FEWEST_CHANGES, Guesses
from server.releases.least_data import FEWEST_JUDGES

_MOST_CHANGES = 5000  # each takes a row of scores as long as the course


def changes_in(visits: Visits, seed: int) -> Ints:
    """The rows of visits that the same student followed with another: all of them, or a fair sample."""
    return np.random.default_rng(seed).permutation(visits.previous[visits.place > 0])[:_MOST_CHANGES]


def guesses(policy: PathPolicy, training: Answers, test: Visits, left: Ints) -> tuple[Guesses, ...]:
    """Popularity settles the chain's ties."""
    if len(left) < FEWEST_CHANGES or test.openings[left].learner_count < FEWEST_JUDGES:
        return ()
    seen, moves = Visits.of(training), np.zeros((len(policy.graph.chapters),) * 2)
    later = seen.place > 0
    np.add.at(moves, (seen.chapter[seen.previous[later]], seen.chapter[later]), 1)
    present, true, popularity = test.chapter[left], test.chapter[left + 1], moves.sum(axis=0) / (later.sum() + 1)
    return (
        scored("The learned model", policy.next_chapter.after(test, left).chances, present, true),
        scored("The most popular chapters", np.tile(popularity, (len(left), 1)), present, true),
        scored("What most often follows (Markov)", moves[present] + popularity, present, true),
    )


def scored(method: str, scores: Floats, present: Ints, true: Ints) -> Guesses:
    """`scores` is (cases, chapters). No method may name the present chapter."""
    allowed = np.where(np.arange(scores.shape[1]) == present[:, None], -np.inf, scores)
    ranked = np.argsort(-allowed, axis=1, kind="stable")
    _, place = np.nonzero(ranked == true[:, None])
    f1 = f1_score(true, ranked[:, 0], average="macro")
    return Guesses(method, float(np.mean(place < 3)), float(np.mean(1 / np.log2(place + 2))), float(f1))
