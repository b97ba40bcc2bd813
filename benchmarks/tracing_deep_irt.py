"""`deep-irt` beside each of its members, and the best combination of the tracers."""

import time
from collections.abc import Iterator

import numpy as np
from blend import Blend
from intervals import auc_figure, auc_gain, with_interval
from report import Figure, Options, at_most
from threadpoolctl import threadpool_limits

from irt import deep
from irt.arrays import Floats, sigmoid
from irt.deep.deep_irt import EnsembleOutput
from irt.deep.deep_irt_network import HEADS
from irt.deep.training import validating
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor, next_logits, top_chances
from notions.formats.tables.answers_file import AnswersFile, read_answers
from server.fitting.evaluating import MODELS, FitTask, split

SEED = 0
DKVMN = {"assist2009_collapsed": 0.747, "assist2015_pykt": 0.723}  # published AUC
COMBINATION_TARGETS = {"assist2009_collapsed": 0.795, "assist2017_pid": 0.790}
COMBINED = ["phone", *deep.NAMES]


def fitted(model: str, file: AnswersFile, answers: Answers) -> tuple[Predictor, int]:
    return MODELS[model](FitTask(file.bank, answers, True, SEED, lambda _: None))


def chances(model: Predictor, answers: Answers) -> Floats:
    return top_chances(next_logits(model, answers))


def ensemble(name: str, test: Answers, reading: EnsembleOutput) -> Iterator[Figure]:
    scored = test.learner, test.correct
    members = dict(zip(HEADS, sigmoid(reading.logits), strict=True))
    yield auc_figure(f"{name}: deep-irt AUC", *scored, reading.chance, DKVMN.get(name))
    for head, chance in members.items():
        yield auc_figure(f"{name}: head {head} AUC", *scored, chance)
        yield auc_gain(f"{name}: ensemble over head {head}", *scored, reading.chance, chance)
    verdicts = {f"head {head}": chance >= 0.5 for head, chance in members.items()}
    for label, verdict in (verdicts | {"majority vote": reading.vote, "mean": reading.chance >= 0.5}).items():
        hit = verdict == test.correct
        yield with_interval(f"{name}: {label} accuracy", test.learner, lambda rows, hit=hit: rows @ hit / rows.sum())


def combination(
    name: str, file: AnswersFile, training: Answers, test: Answers, models: dict[str, Predictor]
) -> Iterator[Figure]:
    """The weights come from the validation students, whom the deep models use only to know when to stop."""
    aside = validating(training, SEED)
    validation = training[aside]
    strangers = models | {"phone": fitted("phone", file, training[~aside])[0]}
    blend = Blend.of(np.array([chances(model, validation) for model in strangers.values()]), validation.correct)
    alone = {label: chances(model, test) for label, model in models.items()}
    scored, together = (test.learner, test.correct), blend.chances(np.array(list(alone.values())))
    yield auc_figure(f"{name}: combination AUC", *scored, together, COMBINATION_TARGETS.get(name))
    yield auc_gain(f"{name}: combination over phone", *scored, together, alone["phone"])
    for label, weight in zip(models, blend.weights.tolist(), strict=True):
        yield Figure(f"{name}: weight of {label}", weight)


def on_file(name: str, file: AnswersFile, *, combine: bool) -> Iterator[Figure]:
    training, test, _ = split(file)
    wall, cpu = time.perf_counter(), time.process_time()
    model, size = fitted("deep-irt", file, training)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    yield at_most(f"{name}: deep-irt seconds to train", wall, 600)
    yield Figure(f"{name}: deep-irt CPU seconds to train", cpu)
    yield Figure(f"{name}: deep-irt kB", size / 1000)
    reading = model.trace(test)
    yield from ensemble(name, test, reading)
    models = {"deep-irt": model, "phone": fitted("phone", file, training)[0]}
    scored, phone = (test.learner, test.correct), chances(models["phone"], test)
    yield auc_figure(f"{name}: phone AUC", *scored, phone)
    yield auc_gain(f"{name}: deep-irt over phone", *scored, reading.chance, phone)
    if combine:
        models |= {label: fitted(label, file, training)[0] for label in COMBINED if label not in models}
        yield from combination(name, file, training, test, models)


def figures(options: Options) -> Iterator[Figure]:
    for name in ["forget_se"] if options.quick else COMBINATION_TARGETS | DKVMN:
        if path := options.find(f"{name}.csv.gz"):
            with threadpool_limits(1):
                yield from on_file(name, read_answers(path), combine=options.quick or name in COMBINATION_TARGETS)
