"""The process that runs pyirt: `answers.npz` in a folder becomes `fit.npz`."""

import logging
import multiprocessing
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

# pyirt's own bounds, a under 2 and an intercept within ±2, would clip ordinary items.
SLOPES = (0.2, 4.0)
INTERCEPTS = (-8.0, 8.0)
REACH, NODES = 4.0, 21
MAX_CYCLES = 100
TOLERANCE = 1e-4  # on the mean chance given to an answer


def main(folder: Path) -> None:
    multiprocessing.set_start_method("fork")  # pyirt hands closures to its processes
    _compile(folder)
    with np.load(folder / "answers.npz") as file:
        rows, count, c = file["rows"].tolist(), int(file["items"]), float(file["c"])
    began = time.perf_counter()
    model = _solve(rows, dict.fromkeys(range(count), c))
    seconds = time.perf_counter() - began
    # pyirt also fits the density of ability, so its scale drifts from a mean of 0 and a variance of 1.
    mean = model.theta_density @ model.theta_prior_val
    spread = np.sqrt(model.theta_density @ (model.theta_prior_val - mean) ** 2)
    a, b = np.ones(count), np.zeros(count)
    for item, curve in model.get_item_param().items():
        # Its logit is alpha θ + beta: beta is an intercept, not a difficulty.
        a[item] = curve["alpha"] * spread
        b[item] = (-curve["beta"] / curve["alpha"] - mean) / spread
    # pyirt stops at any fall in its score, however large, so convergence is checked here.
    converged = len(model.ell_list) > 1 and abs(model.ell_list[-1] - model.ell_list[-2]) <= TOLERANCE
    np.savez(folder / "fit.npz", a=a, b=b, converged=converged, cycles=len(model.ell_list), seconds=seconds)


def _compile(folder: Path) -> None:
    """Left to itself, pyirt would load its compiled module from /tmp/pyximport, where any user can put one."""
    import pyximport

    pyximport.install(build_dir=str(folder))
    try:
        import pyirt  # noqa: F401
    except ImportError:
        sys.exit("it could not compile its module. Install a C compiler and Python's headers (gcc and python3-dev).")


def _solve(rows: list[list[int]], floors: dict[int, float]) -> Any:
    """What `pyirt.irt` does, but that function hides the density and why it stopped."""
    from pyirt.dao import localDAO
    from pyirt.solver.model import IRT_MMLE_2PL

    log = logging.getLogger("pyirt")
    model = IRT_MMLE_2PL(localDAO(rows, log), log)
    model.set_options([-REACH, REACH], NODES, SLOPES, INTERCEPTS, MAX_CYCLES, TOLERANCE)
    model.set_guess_param(floors)
    model.solve_EM()
    return model


if __name__ == "__main__":
    main(Path(sys.argv[1]))
