"""Calibration and abilities against R's mirt, on the files in a `reference` folder under --data."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from map_estimate import map_ability
from report import Figure, Options, at_most

from irt.ability import ML_CLAMP, Belief, eap_ability, ml_ability
from irt.arrays import Bools, Ints
from irt.fitting.calibration.fit import calibrate
from irt.fitting.calibration.priors import NO_PRIORS
from irt.fitting.calibration.standard_errors import standard_errors
from irt.items import Items
from notions.formats.tables.answers_file import read_answers

CLOSE = 0.01
# The reference's name for a fit: our name, the model, and its priors as R's mirt takes them.
FITS = {
    "1pl_common_slope": ("1PL", "1pl", {}),
    "2pl": ("2PL", "2pl", {}),
    "3pl_logit_c_prior": ("3PL, prior on c", "3pl", {"c": (-1.3, 0.5)}),
    "3pl_a_and_logit_c_prior": ("3PL, priors on a and c", "3pl", {"a": (0, 0.5), "c": (-1.3, 0.5)}),
}


def against_reference(options: Options) -> Iterator[Figure]:
    for name in ("lsat6", "lsat7", "sat12"):
        values, responses = options.find(f"{name}.json"), options.find(f"{name}_responses.csv")
        if not (values and responses):
            continue
        file, references = read_answers(responses), json.loads(values.read_text())["models"]
        for key in FITS:
            if references[key]["converged"]:
                place = np.array([references[key]["item"].index(item) for item in file.bank.items])
                yield from _fit(name.upper(), key, references[key], (file.student, place[file.item], file.correct))


def _fit(test: str, key: str, reference: dict[str, Any], answers: tuple[Ints, Ints, Bools]) -> Iterator[Figure]:
    words, model, normals = FITS[key]
    label, priors = f"{test} {words}", NO_PRIORS.with_normals(normals)
    fit = calibrate(*answers, len(reference["item"]), model=model, priors=priors)
    yield at_most(f"{label}: largest gap in a, b, c", _gap(vars(fit.items), reference, "abc"), CLOSE)
    yield at_most(f"{label}: gap in log-likelihood", abs(fit.log_likelihood - reference["loglik"]), CLOSE)
    if "se_a" in reference:
        errors = standard_errors(*answers, fit, model=model, priors=priors)
        gap = _gap({"se_a": errors.a, "se_b": errors.b}, reference, ("se_a", "se_b"))
        yield at_most(f"{label}: largest gap in standard errors", gap, CLOSE)
    if "abilities" in reference:
        yield from _abilities(label, fit.items, reference["abilities"])


def _abilities(label: str, items: Items, patterns: list[dict[str, Any]]) -> Iterator[Figure]:
    """From our own fit. The reference's ML, infinite for some patterns, is clamped as ours is."""
    correct = np.array([[digit == "1" for digit in row["pattern"]] for row in patterns])
    for method, estimate in {"EAP": eap_ability, "MAP": map_ability, "ML": ml_ability}.items():
        expected = np.clip([float(row[method]) for row in patterns], -ML_CLAMP, ML_CLAMP)
        gap = np.abs(estimate(items, correct, Belief.newcomer(np.zeros(len(patterns)))) - expected).max()
        yield at_most(f"{label}: largest gap in {method} over {len(patterns)} patterns", gap, CLOSE)


def _gap(ours: dict[str, Any], reference: dict[str, Any], keys: str | tuple[str, ...]) -> float:
    return max(np.abs(ours[key] - reference[key]).max() for key in keys)
