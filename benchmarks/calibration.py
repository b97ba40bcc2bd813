"""Calibration: against R's mirt (with --data), beside PyPI's mirt, girth and pyirt, and at scale.

The peers come with `make install-bench`. All answers but the reference's are simulated.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.util import find_spec

from calibration_fits import Cost, Design, Fit, Simulation, simulated
from calibration_reference import against_reference
from report import Figure, Options, at_least, at_most, note, run

# Errors within this ratio count as equal: the engines differ in their grids and in the shape of the prior on c.
AS_ACCURATE = 1.02
SCHOOL = Design(20_000, 500, 30)
REGION = Design(100_000, 2_000, 30)
# Both engines' default tolerances are far stricter than recovery needs. mirt's is on its log posterior.
MIRT_DEFAULT, MIRT_LOOSE, CINQ_LOOSE = 1e-4, 1.0, 0.03


def measure(options: Options) -> Iterator[Figure]:
    yield from against_reference(options)
    yield from beside_mirt(options)
    # girth works on a dense table, and pyirt loops over the answers in Python.
    yield from beside(("girth",), Design(1000, 8, 8) if options.quick else Design(2000, 30, 30))
    yield from beside(("girth", "pyirt"), Design(400, 20, 10, "2pl") if options.quick else Design(2000, 50, 20, "2pl"))
    with simulated(replace(SCHOOL, wrong_keys=0.05)) as simulation:
        yield from _costs(f"{SCHOOL}, 5% wrong keys: cinq", *simulation.fit("cinq"))
    yield from at_scale(options)


def beside_mirt(options: Options) -> Iterator[Figure]:
    least_speed = None if options.quick else 25
    with simulated(Design(4000, 100, 30) if options.quick else SCHOOL) as simulation:
        fits = {"cinq": _best_of(3, simulation), "loose cinq": _best_of(3, simulation, tolerance=CINQ_LOOSE)}
        if _installed("mirt"):
            # Whether BLAS threads help depends on the machine, so mirt gets the better of both.
            threads = (1,) if options.quick else (1, None)
            for name, tolerance in {"mirt": MIRT_DEFAULT, "loose mirt": MIRT_LOOSE}.items():
                fits[name] = _fastest(simulation.fit("mirt", tolerance=tolerance, threads=count) for count in threads)
    for name, outcome in fits.items():
        yield from _results(simulation, name, *outcome)
    if "mirt" in fits:
        for ours, theirs in [("cinq", "mirt"), ("cinq", "loose mirt"), ("loose cinq", "loose mirt")]:
            yield from _compared(simulation, f"{ours} against {theirs}", fits[ours], fits[theirs], least_speed)


def beside(peers: tuple[str, ...], design: Design) -> Iterator[Figure]:
    with simulated(design) as simulation:
        ours = simulation.fit("cinq")
        yield from _results(simulation, "cinq", *ours)
        for peer in filter(_installed, peers):
            theirs = simulation.fit(peer)
            yield from _results(simulation, peer, *theirs)
            yield from _compared(simulation, f"cinq against {peer}", ours, theirs, None)


def at_scale(options: Options) -> Iterator[Figure]:
    """Ten times the answers, on the same bank and on ten times the bank. --quick stops at 3 million."""
    small = Design(10_000, 200, 30) if options.quick else REGION
    same_bank = replace(small, students=10 * small.students)
    costs = {}
    for design in (small, same_bank, replace(same_bank, items=10 * small.items)):
        with simulated(design) as simulation:
            fit, costs[design] = _best_of(1 if options.quick else 3 if design == small else 2, simulation)
        yield from _costs(f"{design}: cinq", fit, costs[design], most_mb=300 if design == REGION else None)
        if design != small:
            yield from _growth(f"{design}: times that of {small}", costs[design], costs[small], options)


def _growth(label: str, large: Cost, small: Cost, options: Options) -> Iterator[Figure]:
    for field, words in {"seconds": "time", "cpu_seconds": "CPU time", "added_mb": "memory"}.items():
        if getattr(small, field):
            name, ratio = f"{label}, {words}", getattr(large, field) / getattr(small, field)
            yield Figure(name, ratio) if options.quick else at_most(name, ratio, 12)


def _compared(
    simulation: Simulation, pair: str, ours: tuple[Fit, Cost], theirs: tuple[Fit, Cost], least_speed: float | None
) -> Iterator[Figure]:
    label = f"{simulation.design}: {pair}"
    name, speed = f"{label}, times faster", theirs[1].seconds / ours[1].seconds
    yield at_least(name, speed, least_speed) if least_speed else Figure(name, speed)
    yield Figure(f"{label}, times less CPU", theirs[1].cpu_seconds / ours[1].cpu_seconds)
    for parameter in _estimated(simulation):
        ratio = simulation.error(ours[0], parameter) / simulation.error(theirs[0], parameter)
        yield at_most(f"{label}, ratio of errors in {parameter}", ratio, AS_ACCURATE)


def _results(simulation: Simulation, engine: str, fit: Fit, cost: Cost) -> Iterator[Figure]:
    label = f"{simulation.design}: {engine}"
    # pyirt works in other processes, whose memory is not counted.
    yield from _costs(label, fit, replace(cost, peak_mb=None) if engine == "pyirt" else cost)
    for parameter in _estimated(simulation):
        yield Figure(f"{label}, RMSE of {parameter}", simulation.error(fit, parameter))


def _costs(label: str, fit: Fit, cost: Cost, most_mb: float | None = None) -> Iterator[Figure]:
    yield Figure(f"{label}, seconds", cost.seconds)
    yield Figure(f"{label}, CPU seconds", cost.cpu_seconds)
    if fit.cycles:
        yield Figure(f"{label}, cycles{'' if fit.converged else ' (did not converge)'}", fit.cycles)
    if cost.peak_mb:
        name = f"{label}, peak MB of the process"
        yield at_most(name, cost.peak_mb, most_mb) if most_mb else Figure(name, cost.peak_mb)
        yield Figure(f"{label}, MB added by the fit", cost.added_mb)


def _best_of(runs: int, simulation: Simulation, **settings: float) -> tuple[Fit, Cost]:
    return _fastest(simulation.fit("cinq", **settings) for _ in range(runs))


def _fastest(outcomes: Iterable[tuple[Fit, Cost]]) -> tuple[Fit, Cost]:
    return min(outcomes, key=lambda outcome: outcome[1].seconds)


def _estimated(simulation: Simulation) -> str:
    return "abc" if simulation.design.model == "3pl" else "ab"


def _installed(peer: str) -> bool:
    if not (found := find_spec(peer)):
        note(f"Left out, for want of `make install-bench`: {peer}")
    return bool(found)


if __name__ == "__main__":
    run(__doc__, measure)
