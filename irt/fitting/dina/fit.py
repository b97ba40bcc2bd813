"""DINA: whoever has all of an item's notions gets it right unless they slip, and anyone else only by a guess."""

from irt.arrays import Bools, Ints
from irt.bank import Bank
from irt.fitting.dina.evidence import CannotDiagnose, DinaEvidence, ItemPriors, QMatrix
from irt.fitting.dina.exact import MOST_ATTRIBUTES, DinaPredictor, ExactFit, enumerable, fit_exactly
from irt.fitting.dina.higher_order import HigherOrderFit, fit_higher_order

DEFAULT_PRIORS = ItemPriors()
NO_PRIORS = ItemPriors(weight=0)
TOLERANCE = 1e-5
_MOST_CYCLES = 5000
_LEVELS_TOLERANCE, _LEVELS_CYCLES = 1e-3, 500


def calibrate_dina(
    q: QMatrix, person: Ints, item: Ints, correct: Bools, priors: ItemPriors = DEFAULT_PRIORS
) -> ExactFit | HigherOrderFit:
    """Fits first answers, one a row: exactly if the profiles can be listed, or else as higher-order DINA."""
    evidence = _evidence(q, person, item, correct)
    if enumerable(evidence):
        return fit_exactly(evidence, priors, TOLERANCE, _MOST_CYCLES)
    return fit_higher_order(evidence, priors, _LEVELS_TOLERANCE, _LEVELS_CYCLES)


def train_dina(bank: Bank, person: Ints, item: Ints, correct: Bools) -> DinaPredictor:
    """A model that predicts other people's answers, under any of `irt.fitting.evaluation.protocols`."""
    q = QMatrix.of(bank.notions)
    evidence = _evidence(q, person, item, correct)
    if not enumerable(evidence):
        raise CannotDiagnose(
            f"To predict answers, DINA lists every set of notions, and {len(q.attributes):,} notions with "
            f"{evidence.people:,} students are too many. Use at most {MOST_ATTRIBUTES} notions, or fewer students."
        )
    return DinaPredictor(bank, q, fit_exactly(evidence, DEFAULT_PRIORS, TOLERANCE, _MOST_CYCLES))


def _evidence(q: QMatrix, person: Ints, item: Ints, correct: Bools) -> DinaEvidence:
    if not q.attributes:
        raise CannotDiagnose("DINA needs each item's notions. Add a skill column, with several split by |.")
    return DinaEvidence(q, person, item, correct)
