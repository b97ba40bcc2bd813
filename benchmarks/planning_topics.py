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
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from intervals import with_interval
from report import Figure, Options

from irt.arrays import Floats, Ints
from irt.deep import next_chapter
from irt.deep.next_chapter_scores import Ranking, baselines, changes, moves
from irt.deep.visits import Visits
from irt.fitting.answers import Answers
from notions.formats.tables.answers_file import read_answers
from server.fitting.evaluating import split

FILES = ["assist2009_collapsed", "assist2017_pid"]
MOST_LINKS, FEWEST_MOVES = 5, 3
FEW_STUDENTS = 30  # one class to train on


def by_topic(path: Path) -> tuple[list[str], Answers, Answers]:
    """The topics, the training answers and the held-out ones. A bank would merge the skills of an item's rows."""
    with gzip.open(path, "rt", newline="") as text:
        topics, topic = np.unique([row["skill"] for row in csv.DictReader(text)], return_inverse=True)
    training, test, _ = split(replace(read_answers(path), item=topic))
    return topics.tolist(), training, test


def derived_links(counts: Floats) -> Ints:
    """From each topic to the five that most often came next, if they did at least three times. Habits, not needs."""
    likeliest = np.argsort(-counts, axis=1, kind="stable")[:, :MOST_LINKS]
    links = np.column_stack([np.indices(likeliest.shape)[0].ravel(), likeliest.ravel()])
    return links[counts[links[:, 0], links[:, 1]] >= FEWEST_MOVES]


def rivals_of(counts: Floats, visits: Visits) -> dict[str, Ranking]:
    """The Markov chain settles the ties of recency."""
    left = changes(visits)
    scores = baselines(counts, visits.chapter[left])
    scores["recency"] = _last_visits(visits, len(counts))[left] + scores["Markov"] / (scores["Markov"].max() + 1)
    return {rival: Ranking.of(each, visits, left) for rival, each in scores.items()}


def _last_visits(visits: Visits, topics: int) -> Ints:
    """(visits, topics): which of the student's visits so far, from 1 on, was the last to each topic; 0 for none."""
    rows = np.arange(len(visits))
    last = np.zeros((len(visits), topics), dtype=np.intp)
    last[rows, visits.chapter] = rows + 1
    return np.maximum(np.maximum.accumulate(last) - (rows - visits.place)[:, None], 0)


def beside(name: str, student: Ints, ours: Ranking, rivals: dict[str, Ranking], *measures: str) -> Iterator[Figure]:
    """Each gain is on the same draws of students for both methods."""
    for measure in measures or ours.measures():
        own = ours.measures()[measure]
        yield with_interval(f"{name}: {measure}, model", student, own)
        for rival, ranking in rivals.items():
            other = ranking.measures()[measure]
            yield Figure(f"{name}: {measure}, {rival}", other(np.ones(len(student))))
            yield with_interval(
                f"{name}: {measure}, gain over {rival}", student, lambda w, own=own, other=other: own(w) - other(w)
            )


def predicted(topics: list[str], links: Ints, training: Answers, visits: Visits) -> Ranking:
    model = next_chapter.load(next_chapter.train(topics, links, training, 0, lambda _: None), topics, links)
    return Ranking.of(model.after(visits, left := changes(visits)), visits, left)


def compared(name: str, topics: list[str], training: Answers, visits: Visits, *, whole: bool) -> Iterator[Figure]:
    counts, left, began = moves(Visits.of(training), len(topics)), changes(visits), time.process_time()
    links, student = derived_links(counts), visits.openings.learner[left]
    ours = predicted(topics, links, training, visits)
    yield Figure(f"{name}: CPU seconds to train and predict, with {len(links)} links", time.process_time() - began)
    rivals = rivals_of(counts, visits)
    if whole:
        rivals["no graph"] = predicted(topics, links[:0], training, visits)
    yield from beside(name, student, ours, rivals)
    skills = [set(topic.split("|")) for topic in topics]
    apart = np.array([one.isdisjoint(other) for one in skills for other in skills]).reshape(counts.shape)
    if whole and not (clean := apart[visits.chapter[left], ours.true]).all():
        name = f"{name}, {clean.sum()} changes that keep no skill"
        yield from beside(name, student[clean], ours[clean], {"Markov": rivals["Markov"][clean]}, "HITS@3")


def speed() -> Figure:
    """Simulated: histories longer than the model reads, in a course with three prerequisites to a chapter."""
    rng, chapters, learners, each = np.random.default_rng(0), [str(place) for place in range(1600)], 2000, 100
    links, rows = rng.integers(1600, size=(4800, 2)), learners * each
    answers = Answers(
        np.arange(rows) // each, rng.integers(1600, size=rows), rng.random(rows) < 0.7, *np.zeros((2, rows), int)
    )
    model = next_chapter.load(next_chapter.train(chapters, links, answers[:1000], 0, lambda _: None), chapters, links)
    began = time.process_time()
    model.chances(answers, learners)
    return Figure("simulated histories read in a CPU second, 1,600 chapters", learners / (time.process_time() - began))


def figures(options: Options) -> Iterator[Figure]:
    yield speed()
    for name in FILES[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            topics, training, test = by_topic(path)
            visits = Visits.of(test)
            yield Figure(
                f"{name}: changes among {len(topics)} topics, {test.learner_count} held out", len(changes(visits))
            )
            few = np.random.default_rng(0).permutation(np.unique(training.learner))[:FEW_STUDENTS]
            some = training[np.isin(training.learner, few)]
            yield from compared(f"{name}, {FEW_STUDENTS} students", topics, some, visits, whole=False)
            if not options.quick:
                yield from compared(f"{name}, {training.learner_count} students", topics, training, visits, whole=True)
