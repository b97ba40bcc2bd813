"""Simulated answers, and each engine's fit to them in a process of its own, so that its memory is its own."""

import pickle
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from irt.arrays import Bools, Ints
from irt.fitting.calibration.fit import DEFAULT_PRIORS, Model, calibrate
from irt.fitting.calibration.pyirt_engine import calibrate_with_pyirt
from irt.items import Items

COLUMNS = "person", "item", "correct"


@dataclass(frozen=True)
class Design:
    students: int
    items: int
    answers_each: int
    model: Model = "3pl"
    wrong_keys: float = 0.0  # share of the items

    def __str__(self) -> str:
        return f"{self.model.upper()} {self.students:,} × {self.items:,}"


@dataclass(frozen=True)
class Fit:
    items: Items
    cycles: int | None = None
    converged: bool | None = None
    own_seconds: float | None = None  # where the engine must first be compiled


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    # Resident memory, on Linux only: the whole process at its peak, and the rise once the answers were loaded.
    peak_mb: float | None
    added_mb: float | None


@dataclass(frozen=True)
class Simulation:
    design: Design
    truth: Items
    folder: Path

    def fit(self, engine: str, **settings: float) -> tuple[Fit, Cost]:
        request = pickle.dumps((self.design, self.folder, engine, settings))
        command = [sys.executable, "-c", "import calibration_fits; calibration_fits.answer_request()"]
        subprocess.run(command, input=request, stdout=sys.stderr, cwd=Path(__file__).parent, check=True)
        return pickle.loads((self.folder / "outcome").read_bytes())

    def error(self, fit: Fit, parameter: str) -> float:
        return float(np.sqrt(np.mean((getattr(fit.items, parameter) - getattr(self.truth, parameter)) ** 2)))


@contextmanager
def simulated(design: Design, seed: int = 2024) -> Iterator[Simulation]:
    """The true items are not drawn from any engine's priors."""
    rng, count, each = np.random.default_rng(seed), design.items, design.answers_each
    floors = rng.uniform(0.1, 0.3, count) * (design.model == "3pl")
    truth = Items(rng.lognormal(0.1, 0.3, count), rng.normal(0, 1, count), floors)
    # Sorted draws, pushed apart, are all different.
    places = np.sort(rng.integers(0, count - each + 1, (design.students, each), np.int32)) + np.arange(
        each, dtype=np.int32
    )
    item = (places + rng.integers(0, count, (design.students, 1), np.int32)) % count
    correct = rng.random(item.shape) < truth[item].chance(rng.normal(size=(design.students, 1)))
    correct ^= (np.arange(count) < design.wrong_keys * count)[item]
    person = np.repeat(np.arange(design.students, dtype=np.int32), each)
    with TemporaryDirectory() as folder:
        for name, column in zip(COLUMNS, (person, item, correct), strict=True):
            np.save(Path(folder, name), column.ravel())
        del places, item, correct, person, column
        yield Simulation(design, truth, Path(folder))


def _cinq(design: Design, *answers: Ints | Bools, **settings: float) -> Callable[[], Fit]:
    def fit() -> Fit:
        found = calibrate(*answers, design.items, model=design.model, **settings)
        return Fit(found.items, found.cycles, found.converged)

    return fit


def _mirt(design: Design, *answers: Ints | Bools, tolerance: float, threads: int | None = None) -> Callable[[], Fit]:
    """With SQUAREM, its Rust kernels, no standard errors and Cinq's priors. Beta(6, 21) stands for the one on c."""
    from mirt import fit_mirt
    from mirt.estimation.priors import BetaPrior, LogNormalPrior, NormalPrior

    priors = {
        "discrimination": LogNormalPrior(DEFAULT_PRIORS.a_spread**2, DEFAULT_PRIORS.a_spread),
        "difficulty": NormalPrior(0, DEFAULT_PRIORS.b_spread),
        "guessing": BetaPrior(6, 21),
    }
    table = _table(design, *answers, missing=-1)
    run = partial(fit_mirt, table, "3PL", priors=priors, accelerate="squarem", compute_standard_errors=False)

    def fit() -> Fit:
        with threadpool_limits(threads):
            found = run(tol=tolerance)
        return Fit(Items(*(found.model.parameters[name] for name in priors)), found.n_iterations, found.converged)

    return fit


def _girth(design: Design, *answers: Ints | Bools) -> Callable[[], Fit]:
    import girth
    from scipy.optimize import fminbound

    # girth's 3PL stores an array of one number as a number, which numpy 2.4 refuses.
    rasch = sys.modules["girth.unidimensional.dichotomous.rasch_mml"]
    rasch.fminbound = lambda *arguments, **options: np.asarray(fminbound(*arguments, **options)).item()
    table = _table(design, *answers, missing=girth.INVALID_RESPONSE).T

    def fit() -> Fit:
        found = (girth.threepl_mml if design.model == "3pl" else girth.twopl_mml)(table)
        return Fit(Items(found["Discrimination"], found["Difficulty"], found.get("Guessing", np.zeros(design.items))))

    return fit


def _pyirt(design: Design, *answers: Ints | Bools) -> Callable[[], Fit]:
    def fit() -> Fit:
        found, seconds = calibrate_with_pyirt(*answers, design.items)
        return Fit(found.items, found.cycles, found.converged, seconds)

    return fit


def _table(design: Design, person: Ints, item: Ints, correct: Bools, missing: int) -> Ints:
    table = np.full((design.students, design.items), missing)
    table[person, item] = correct
    return table


# Each prepares its input off the clock, and returns the fit to be timed.
ENGINES = {"cinq": _cinq, "mirt": _mirt, "girth": _girth, "pyirt": _pyirt}


def _resident_mb(field: str) -> float | None:
    """Not from getrusage, whose peak is inherited from the parent process."""
    status = Path("/proc/self/status")
    found = re.search(rf"{field}:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 / 1e6 if found else None


def _cpu_seconds() -> float:
    return sum(usage.ru_utime + usage.ru_stime for usage in map(getrusage, (RUSAGE_SELF, RUSAGE_CHILDREN)))


def answer_request() -> None:
    design, folder, engine, settings = pickle.load(sys.stdin.buffer)
    answers = [np.load(folder / f"{name}.npy") for name in COLUMNS]
    before = _resident_mb("VmRSS")
    run = ENGINES[engine](design, *answers, **settings)
    began, cpu_began = time.perf_counter(), _cpu_seconds()
    fit = run()
    seconds, cpu_seconds = time.perf_counter() - began, _cpu_seconds() - cpu_began
    peak = _resident_mb("VmHWM")
    cost = Cost(fit.own_seconds or seconds, cpu_seconds, peak, peak - before if peak and before else None)
    (folder / "outcome").write_bytes(pickle.dumps((fit, cost)))
