"""How well the tracers predict held-out students of real data, and how well a quiz's strategy is chosen."""

from collections.abc import Iterator
from importlib import import_module
from statistics import mean

import strategy
import tracing_mastery
import tracing_warning
from report import Figure, Measure, Options, at_least, at_most, note, run

from irt import deep
from notions.formats.tables.answers_file import AnswersFile, read_answers
from server.fitting.evaluating import Evaluation, evaluate

# Each is above the AUC published for AKT.
PHONE_TARGETS = {
    "assist2009_collapsed": 0.790,
    "statics_gervet": 0.835,
    "assist2015_pykt": 0.730,
    "assist2017_pid": 0.775,
}
# The AUC that the PB-BoW paper prints, and the target for ours.
PBBOW_TARGETS = {"assist2009_corrected": (0.765, 0.750), "assist2017": (0.733, 0.718)}
WITHOUT_TARGETS = ["assist2017_first_attempt_part", "forget_se", "timss11_g4_aut"]


def scored(file: AnswersFile, model: str, protocol: str, seed: int = 0) -> Evaluation:
    return evaluate(file, model, protocol, seed, lambda _: None)


def auc(*runs: Evaluation) -> float:
    return mean(each.scores.auc or 0.5 for each in runs)


def phone(name: str, file: AnswersFile) -> Iterator[Figure]:
    stack = scored(file, "phone", "next")
    yield Figure(f"{name}, next: question-mean AUC", stack.baseline.auc)
    yield Figure(f"{name}, next: 3pl AUC", auc(scored(file, "3pl", "next")))
    if name in PHONE_TARGETS:
        yield at_least(f"{name}, next: phone AUC", auc(stack), PHONE_TARGETS[name])
        yield at_most(f"{name}, next: phone calibration error", stack.scores.calibration_error, 0.02)
    else:
        yield Figure(f"{name}, next: phone AUC", auc(stack))
        yield Figure(f"{name}, next: phone calibration error", stack.scores.calibration_error)
    yield at_most(f"{name}, next: phone seconds to fit", stack.seconds, 60)
    yield at_most(f"{name}, next: phone kB", stack.model_bytes / 1000, 1000)


def pbbow(name: str, file: AnswersFile, seeds: range) -> Iterator[Figure]:
    printed, target = PBBOW_TARGETS[name]
    adaptive, paper, ours = (
        [scored(file, model, protocol, seed) for seed in seeds]
        for model, protocol in (("pbbow-paper", "adaptive"), ("pbbow-paper", "random"), ("pbbow", "random"))
    )
    of_seeds = f"mean of {len(seeds)} seed{'s' * (len(seeds) > 1)}"
    near = abs(auc(*adaptive) - printed) <= 0.015
    yield Figure(f"{name}, adaptive: pbbow-paper AUC, {of_seeds}", auc(*adaptive), f"{printed} ± 0.015", near)
    yield Figure(f"{name}, random: question-mean AUC", ours[0].baseline.auc)
    yield Figure(f"{name}, random: 3pl AUC, {of_seeds}", auc(*(scored(file, "3pl", "random", seed) for seed in seeds)))
    yield Figure(f"{name}, random: pbbow-paper AUC, {of_seeds}", auc(*paper))
    yield at_least(f"{name}, random: pbbow AUC, {of_seeds}", auc(*ours), target)
    slow, fast = (mean(each.seconds for each in runs) for runs in (paper, ours))
    yield Figure(f"{name}: pbbow seconds to train, with its calibration", fast)
    yield at_least(f"{name}: pbbow trains this many times faster than pbbow-paper", slow / fast, 10)


def phone_figures(options: Options) -> Iterator[Figure]:
    for name in ["statics_gervet", "forget_se"] if options.quick else [*PHONE_TARGETS, *WITHOUT_TARGETS]:
        if path := options.find(f"{name}.csv.gz"):
            yield from phone(name, read_answers(path))


def pbbow_figures(options: Options) -> Iterator[Figure]:
    for name in list(PBBOW_TARGETS)[: 1 if options.quick else None]:
        if path := options.find(f"{name}.csv.gz"):
            yield from pbbow(name, read_answers(path), range(1 if options.quick else 5))


def on_torch(module: str) -> Measure:
    """The `figures` of a module that imports irt.deep."""

    def figures(options: Options) -> Iterator[Figure]:
        if deep.INSTALLED:
            yield from import_module(module).figures(options)
        else:
            note(f"Left out, for want of the extra deep: {module}")

    return figures


PARTS: dict[str, Measure] = {
    "phone": phone_figures,
    "pbbow": pbbow_figures,
    "mastery": tracing_mastery.figures,
    "strategy": strategy.figures,
    "warning": tracing_warning.figures,
    "deep-irt": on_torch("tracing_deep_irt"),
    "forgetting": on_torch("tracing_forgetting"),
    "reasonable": on_torch("tracing_reasonable"),
    "neural-cd": on_torch("tracing_diagnosis"),
}


if __name__ == "__main__":
    run(__doc__, PARTS)
