"""2PL with a fixed c, fitted by pyirt.

pyirt runs in a process of its own: it forks, draws progress bars, takes over the root logger and
makes numpy raise on overflow.
"""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from irt.arrays import Bools, Ints
from irt.fitting.calibration.curves import Curves
from irt.fitting.calibration.fit import Calibration
from irt.fitting.calibration.marginal import Marginal
from irt.items import Items


class PyirtFailed(Exception):
    """The message gives the cause and the way out."""


def require_pyirt() -> None:
    if find_spec("pyirt") is None:
        raise PyirtFailed(
            "pyirt is not installed. Run `make install-pyirt`, or install Cinq with its extra, cinq[pyirt]."
        )


def calibrate_with_pyirt(
    person: Ints, item: Ints, correct: Bools, item_count: int, c: float = 0.0
) -> tuple[Calibration, float]:
    """The fit, and the seconds that it took once pyirt was compiled. An item with no answers has a = 1 and b = 0."""
    if not 0 <= c < 1 or len(person) == 0:
        raise ValueError("Cannot calibrate: pyirt needs some answers, and a c of at least 0 and under 1.")
    require_pyirt()
    marginal = Marginal(person, item, correct, item_count, "2pl", None, None)
    with TemporaryDirectory() as folder:
        np.savez(Path(folder, "answers.npz"), rows=np.column_stack([person, item, correct]), items=item_count, c=c)
        _run_worker(folder)
        with np.load(Path(folder, "fit.npz")) as file:
            fit = dict(file)
    items, means = Items(fit["a"], fit["b"], np.full(item_count, c)), np.zeros(1)
    # pyirt's own score is not a marginal likelihood, and could not be set beside another fit's.
    log_terms = marginal.log_terms(Curves(items, marginal.quadrature.knots), means)
    log_likelihood = marginal.quadrature.expected_counts(log_terms)[1]
    calibration = Calibration(
        items, means, log_likelihood, bool(fit["converged"]), int(fit["cycles"]), marginal.steadied
    )
    return calibration, float(fit["seconds"])


def _run_worker(folder: str) -> None:
    # -P keeps the working folder, which holds other people's files, off the import path.
    command = [sys.executable, "-P", "-m", "irt.fitting.calibration.pyirt_worker", folder]
    worker = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if worker.returncode:
        last_words = (worker.stderr.strip().splitlines() or [f"exit status {worker.returncode}"])[-1]
        raise PyirtFailed(f"pyirt failed: {last_words}")
