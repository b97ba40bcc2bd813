"""Calibrating an answers file, with no database."""

import time
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from notions.errors import Refused
from server.infra.wording import counted
from server.run.cli.command import FILE, Outcome, progress, reporting
from server.run.cli.doubts import naming_doubts

if TYPE_CHECKING:
    from irt.arrays import Bools, Ints
    from irt.bank import Bank

_FARTHEST_PRIOR_MEAN = 5
_PRIOR_SPREADS = (0.01, 5)


def _normals(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, tuple[float, float]]:
    normals = {}
    for text in texts:
        name, _, numbers = text.lower().partition("=")
        try:
            mean, spread = map(float, numbers.split(","))
        except ValueError:
            raise click.BadParameter(f"“{text}” lacks a mean and a spread. Write it like c=-1.3,0.5.") from None
        if name not in ("a", "b", "c") or name in normals:
            raise click.BadParameter(f"“{text}” must begin with a=, b= or c=, and each may be given once.")
        least, most = _PRIOR_SPREADS
        if not (abs(mean) <= _FARTHEST_PRIOR_MEAN and least <= spread <= most):
            raise click.BadParameter(
                f"“{text}” needs a mean within ±{_FARTHEST_PRIOR_MEAN} and a spread from {least} to {most}."
            )
        normals[name] = mean, spread
    return normals


@reporting("calibrate", database=False)
@click.argument("answers", type=FILE)
@click.option(
    "--model",
    type=click.Choice(["1pl", "2pl", "3pl", "dina"], case_sensitive=False),
    help="dina fits slip and guess, and needs a skill column.  [default: 3pl; with pyirt, 2pl]",
)
@click.option("--no-priors", is_flag=True, help="Plain marginal maximum likelihood, but for any --prior.")
@click.option(
    "--prior",
    "normals",
    multiple=True,
    callback=_normals,
    metavar="a|b|c=MEAN,SD",
    help="A normal prior on log a, on b or on logit c, in place of the default. May be repeated.",
)
@click.option("--engine", type=click.Choice(["cinq", "pyirt"], case_sensitive=False), default="cinq", show_default=True)
@click.option("--fixed-c", type=float, help="With pyirt: every item's guessing floor.  [default: 0]")
@naming_doubts
def calibrate_file(
    answers: Path,
    model: Literal["1pl", "2pl", "3pl", "dina"] | None,
    no_priors: bool,
    normals: dict[str, tuple[float, float]],
    engine: str,
    fixed_c: float | None,
) -> Outcome:
    """Fit each item's curve to students' first answers, with its errors, its fit and a check of its key."""
    from irt.fitting.analysis.item_fit import item_fit
    from irt.fitting.analysis.item_report import item_records, item_table
    from irt.fitting.calibration import pyirt_engine
    from irt.fitting.calibration.fit import calibrate
    from irt.fitting.calibration.priors import DEFAULT_PRIORS, NO_PRIORS
    from irt.fitting.calibration.standard_errors import standard_errors

    model = model or ("2pl" if engine == "pyirt" else "3pl")
    _check_calibration(engine, model, normals, fixed_c)
    if model == "dina":
        return _calibrate_dina(answers, no_priors)
    try:
        if engine == "pyirt":
            pyirt_engine.require_pyirt()
        bank, firsts = _first_answers(answers)
        names = bank.items
        if engine == "pyirt":
            fit, seconds = pyirt_engine.calibrate_with_pyirt(*firsts, len(names), fixed_c or 0.0)
            errors = None
        else:
            priors = (NO_PRIORS if no_priors else DEFAULT_PRIORS).with_normals(normals)
            began = time.perf_counter()
            fit = calibrate(*firsts, len(names), model=model, priors=priors)
            seconds = time.perf_counter() - began
            errors = standard_errors(*firsts, fit, model=model, priors=priors)
    except pyirt_engine.PyirtFailed as error:
        raise Refused(str(error)) from error
    items = item_records(names, fit, errors, item_fit(*firsts, fit))
    value = {"items": items, "log_likelihood": fit.log_likelihood, "converged": fit.converged, "seconds": seconds}
    return value, "\n".join([*item_table(items), _verdict(fit.converged, seconds, fit.log_likelihood)])


def _calibrate_dina(answers: Path, no_priors: bool) -> Outcome:
    from irt.fitting.dina.evidence import CannotDiagnose, QMatrix
    from irt.fitting.dina.fit import DEFAULT_PRIORS, NO_PRIORS, calibrate_dina
    from irt.fitting.dina.report import dina_record, dina_table

    bank, firsts = _first_answers(answers)
    began = time.perf_counter()
    try:
        q = QMatrix.of(bank.notions)
        fit = calibrate_dina(q, *firsts, NO_PRIORS if no_priors else DEFAULT_PRIORS)
    except CannotDiagnose as error:
        raise Refused(f"{answers}: {error}") from error
    seconds = time.perf_counter() - began
    value = dina_record(bank, q, fit, seconds)
    return value, "\n".join([*dina_table(value), _verdict(fit.converged, seconds, fit.log_likelihood)])


def _verdict(converged: bool, seconds: float, log_likelihood: float) -> str:
    verdict = "Converged" if converged else "Did not converge"
    return f"{verdict} in {seconds:.2f} s, at log-likelihood {log_likelihood:,.2f}."


def _check_calibration(engine: str, model: str, normals: Collection[str], fixed_c: float | None) -> None:
    pyirt = engine == "pyirt"
    faults = {
        "pyirt fits only 2PL. Leave out --model, and give any guessing floor with --fixed-c.": pyirt and model != "2pl",
        "pyirt takes no priors. Leave out --prior.": pyirt and normals,
        "DINA has no a, b or c. Leave out --prior.": model == "dina" and normals,
        "Only 3PL has a c to put a prior on.": not pyirt and model in ("1pl", "2pl") and "c" in normals,
        "--fixed-c goes with --engine pyirt.": not pyirt and fixed_c is not None,
        "--fixed-c must be at least 0 and under 1.": not 0 <= (fixed_c or 0) < 1,
    }
    if found := [fault for fault, present in faults.items() if present]:
        raise Refused(" ".join(found))


def _first_answers(path: Path) -> "tuple[Bank, tuple[Ints, Ints, Bools]]":
    """The bank, and the arrays (person, item, correct). The rest of the file is freed before the fit."""
    from notions.formats.tables.answers_file import read_answers

    file = read_answers(path)
    firsts = file.answers().firsts()
    for line in file.left_out_lines:
        click.echo(line, err=True)
    progress(f"Calibrating {counted(len(file.bank), 'item')} on {counted(len(firsts), 'first answer')}")
    return file.bank, (firsts.learner, firsts.item, firsts.correct)
