"""The forgetting tracer with and without its forgetting layer, on held-out students of dated answers."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import mean

import numpy as np
from intervals import auc_figure, weighted_auc, with_interval
from report import Figure, Options, at_most

from irt.arrays import Floats
from irt.bank import Bank
from irt.deep import forgetting
from irt.fitting.answers import Answers
from irt.fitting.replay import next_logits, top_chances
from irt.fitting.scores import score
from notions.formats.tables.answers_file import AnswersFile, read_answers
from server.fitting.evaluating import evaluate, split

DATED = ["forget_se", "assist2017_first_attempt_part"]
SEEDS = 5
MOST_SECONDS = 600


def chances(bank: Bank, training: Answers, test: Answers, seeds: range, *, forgets: bool) -> Floats:
    """(seeds, test rows). A seed gives both forms the same first weights, batches and validation students."""
    files = (forgetting.train(bank, training, seed, lambda _: None, forgets=forgets) for seed in seeds)
    return np.array([top_chances(next_logits(forgetting.load(weights, bank), test)) for weights in files])


def mean_auc(test: Answers, by_seed: Floats) -> Callable[[Floats], float]:
    """Of single networks, not of their ensemble."""
    each = [weighted_auc(test.correct, chance) for chance in by_seed]
    return lambda weights: mean(auc(weights) for auc in each)


def ablation(name: str, file: AnswersFile, seeds: range) -> Iterator[Figure]:
    training, test, _ = split(file)
    undated = (replace(answers, time=np.zeros(len(answers))) for answers in (training, test))
    whole = chances(file.bank, training, test, seeds, forgets=True)
    rivals = {
        "no forgetting layer": chances(file.bank, training, test, seeds, forgets=False),
        "dates hidden": chances(file.bank, *undated, seeds, forgets=True),
        **{model: evaluate(file, model, "next", 0, lambda _: None).chances[None] for model in ("3pl", "phone")},
    }
    ours = mean_auc(test, whole)
    yield with_interval(f"{name}: forgetting AUC, mean of {len(seeds)}", test.learner, ours)
    for rival, theirs in rivals.items():
        auc = mean_auc(test, theirs)
        yield with_interval(f"{name}: {rival} AUC", test.learner, auc)
        yield with_interval(f"{name}: gain over {rival}", test.learner, lambda w, auc=auc: ours(w) - auc(w))
    pairs = zip(whole, rivals["no forgetting layer"], strict=True)
    gains = [score(test.correct, one).auc - score(test.correct, other).auc for one, other in pairs]
    yield Figure(f"{name}: the layer's gain with the worst seed", min(gains))
    yield Figure(f"{name}: the layer's gain with the best seed", max(gains))


def timed(model: str, options: Options) -> Iterator[Figure]:
    name = "assist2009_collapsed"
    if options.quick or not (path := options.find(f"{name}.csv.gz")):
        return
    file = read_answers(path)
    test, began = split(file)[1], time.process_time()
    run = evaluate(file, model, "next", 0, lambda _: None)
    yield Figure(f"{name}: {model} CPU seconds to train and score", time.process_time() - began)
    yield at_most(f"{name}: {model} seconds to train", run.seconds, MOST_SECONDS)
    yield Figure(f"{name}: {model} kB", run.model_bytes / 1000)
    yield auc_figure(f"{name}: {model} AUC", test.learner, test.correct, run.chances)


def figures(options: Options) -> Iterator[Figure]:
    for name in DATED[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            yield from ablation(name, read_answers(path), range(1 if options.quick else SEEDS))
    yield from timed("forgetting", options)
