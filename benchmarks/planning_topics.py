"""Which topic a held-out student turns to next, beside popularity and a first-order Markov chain.

A topic is the skill that a file gives an answer; several skills on one answer make a topic of their own. A case is a
change of topic. Each method ranks the topics from the student's earlier answers, and none may name the present one.

HITS@3  the share of cases whose true topic is among the first three
NDCG    the mean of 1 / log2(1 + the true topic's rank), over the whole ranking
F1      of the first choice, for each topic that is ever true or chosen, then the plain mean over those topics
HITS@1  the share of cases whose first choice is true, which is also the F1 of all cases pooled

The files have no topic graph, so one is derived from the training students alone: see `derived_links`.
"""

import csv
import gzip
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from intervals import with_interval
from report import Figure, Options, run

from irt.arrays import Floats, Ints
from irt.deep import next_chapter
from irt.deep.visits import Visits
from irt.fitting.answers import Answers
from notions.formats.answers_file import read_answers
from server.evaluating import split

FILES = ["assist2009_collapsed", "assist2017_pid"]
MOST_LINKS, FEWEST_MOVES = 5, 3
QUICK_STUDENTS = 300


def by_topic(path: Path) -> tuple[list[str], Answers, Answers]:
    """The topics, the training answers and the held-out ones. A bank would merge the skills of an item's rows."""
    with gzip.open(path, "rt", newline="") as text:
        topics, topic = np.unique([row["skill"] for row in csv.DictReader(text)], return_inverse=True)
    training, test, _ = split(replace(read_answers(path), item=topic))
    return topics.tolist(), training, test


def changes(visits: Visits) -> Ints:
    """The rows of the visits that the same student follows with another."""
    return np.flatnonzero(visits.place > 0) - 1


def moves(visits: Visits, topics: int) -> Floats:
    """(topics, topics): how often the first was left for the second."""
    left, counts = changes(visits), np.zeros((topics, topics))
    np.add.at(counts, (visits.chapter[left], visits.chapter[left + 1]), 1)
    return counts


def derived_links(counts: Floats) -> Ints:
    """From each topic to the five that most often came next, if they did at least three times. Habits, not needs."""
    likeliest = np.argsort(-counts, axis=1, kind="stable")[:, :MOST_LINKS]
    links = np.column_stack([np.indices(likeliest.shape)[0].ravel(), likeliest.ravel()])
    return links[counts[links[:, 0], links[:, 1]] >= FEWEST_MOVES]


def baselines(counts: Floats, visits: Visits) -> dict[str, Floats]:
    """Scores, (cases, topics). Popularity settles the Markov chain's ties, and the chain settles those of recency."""
    left = changes(visits)
    popularity = counts.sum(axis=0) / (counts.sum() + 1)
    markov = counts[visits.chapter[left]] + popularity
    return {
        "popularity": np.broadcast_to(popularity, markov.shape),
        "Markov": markov,
        "recency": _last_visits(visits, len(counts))[left] + markov / (markov.max() + 1),
    }


def _last_visits(visits: Visits, topics: int) -> Ints:
    """(visits, topics): which of the student's visits so far, from 1 on, was the last to each topic; 0 for none."""
    rows = np.arange(len(visits))
    last = np.zeros((len(visits), topics), dtype=np.intp)
    last[rows, visits.chapter] = rows + 1
    return np.maximum(np.maximum.accumulate(last) - (rows - visits.place)[:, None], 0)


@dataclass(frozen=True, eq=False)
class Ranking:
    """An entry for each case. Each measure takes the cases' weights."""

    true: Ints
    chosen: Ints
    rank: Ints  # of the true topic, from 1

    @classmethod
    def of(cls, scores: Floats, visits: Visits) -> "Ranking":
        left = changes(visits)
        true, scores = visits.chapter[left + 1], scores.copy()
        scores[np.arange(len(left)), visits.chapter[left]] = -np.inf
        order = np.argsort(-scores, axis=1, kind="stable")
        return cls(true, order[:, 0], (order == true[:, None]).argmax(axis=1) + 1)

    def f1(self, weights: Floats) -> float:
        topics = max(self.true.max(), self.chosen.max()) + 1
        either = np.bincount(self.true, weights, topics) + np.bincount(self.chosen, weights, topics)
        both = np.bincount(self.true, weights * (self.rank == 1), topics)
        return float(np.mean(2 * both[either > 0] / either[either > 0]))

    def measures(self) -> dict[str, Callable[[Floats], float]]:
        def mean(values: Floats) -> Callable[[Floats], float]:
            return lambda weights: float(values @ weights / weights.sum())

        return {
            "HITS@3": mean(1.0 * (self.rank <= 3)),
            "NDCG": mean(1 / np.log2(1 + self.rank)),
            "F1": self.f1,
            "HITS@1": mean(1.0 * (self.rank == 1)),
        }


def compared(name: str, topics: list[str], training: Answers, test: Answers) -> Iterator[Figure]:
    counts, visits = moves(Visits.of(training), len(topics)), Visits.of(test)
    links, left, began = derived_links(counts), changes(visits), time.process_time()
    weights = next_chapter.train(topics, links, training, 0, lambda _: None)
    yield Figure(f"{name}: CPU seconds to train on {training.learner_count} students", time.process_time() - began)
    yield Figure(f"{name}: kB, for {len(topics)} topics and {len(links)} derived links", len(weights) / 1000)
    student = visits.openings.learner[left]
    yield Figure(f"{name}: changes of topic, by {len(np.unique(student))} held-out students", len(left))
    ours = Ranking.of(next_chapter.load(weights, topics, links).after(visits, left).chances, visits).measures()
    rivals = {rival: Ranking.of(scores, visits).measures() for rival, scores in baselines(counts, visits).items()}
    for measure, own in ours.items():
        yield with_interval(f"{name}: {measure}, model", student, own)
        for rival, measures in rivals.items():
            other = measures[measure]
            yield Figure(f"{name}: {measure}, {rival}", other(np.ones(len(left))))
            yield with_interval(
                f"{name}: {measure}, gain over {rival}", student, lambda w, own=own, other=other: own(w) - other(w)
            )


def figures(options: Options) -> Iterator[Figure]:
    for name in FILES[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            topics, training, test = by_topic(path)
            if options.quick:
                training = training[np.isin(training.learner, np.unique(training.learner)[:QUICK_STUDENTS])]
            yield from compared(name, topics, training, test)


if __name__ == "__main__":
    run(__doc__, figures)
