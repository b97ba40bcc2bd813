"""Commands that work on files, with no database."""

import time
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal

import click

from notions.errors import Refused
from server.cli.command import FILE, Outcome, counted, progress, reporting

_SHOWN = 3


@reporting("recommend", database=False)
@click.argument("chapters", type=FILE)
@click.option("--chapter", help="Only after this chapter.")
@click.option("--strategy", type=click.Choice(["revision", "continuation", "deepening"], case_sensitive=False))
def recommend(chapters: Path, chapter: str | None, strategy: str | None) -> Outcome:
    """Rank what to study after each chapter of a chapter table."""
    from irt.strategy import Strategy
    from notions.formats.chapter_table import read_chapters
    from notions.graph import NotionGraph
    from notions.plain import folded

    table = read_chapters(chapters)
    sources = [source for source in table if chapter is None or folded(source.id) == folded(chapter)]
    if not sources:
        alike = get_close_matches(chapter or "", [source.id for source in table])
        hint = f"Did you mean {' or '.join(alike)}?" if alike else "Leave out --chapter to see them all."
        raise Refused(f"{chapters} has no chapter “{chapter}”. {hint}")
    graph = NotionGraph(table)
    rankings, lines = [], []
    for source in sources:
        lines.append(f"{source.id}  {source.title} (grade {source.grade})")
        for each in [Strategy(strategy)] if strategy else Strategy:
            ranked = graph.rank(source, each)
            scored = [{"chapter": c.chapter.id, "score": c.score, "notions": c.notions} for c in ranked]
            rankings.append({"chapter": source.id, "strategy": each, "ranked": scored})
            shown = ranked if chapter else ranked[:_SHOWN]
            lines.append(f"  {each}: {counted(len(ranked), 'candidate')}")
            lines += [
                f"    {c.score:.3f}  {c.chapter.id} (grade {c.chapter.grade}): {', '.join(c.notions)}" for c in shown
            ]
    return rankings, "\n".join(lines)


@reporting("calibrate", database=False)
@click.argument("answers", type=FILE)
@click.option(
    "--model",
    type=click.Choice(["1pl", "2pl", "3pl"], case_sensitive=False),
    default="3pl",
    show_default=True,
)
@click.option("--no-priors", is_flag=True, help="Plain marginal maximum likelihood.")
def calibrate(answers: Path, model: Literal["1pl", "2pl", "3pl"], no_priors: bool) -> Outcome:
    """Fit each item's curve to students' first answers."""
    from irt.fitting import calibration
    from notions.formats.answers_file import read_answers

    file = read_answers(answers)
    firsts = file.answers().firsts()
    progress(f"Calibrating {counted(len(file.bank), 'item')} on {counted(len(firsts), 'first answer')}")
    began = time.perf_counter()
    priors = None if no_priors else calibration.DEFAULT_PRIORS
    fit = calibration.calibrate(firsts.learner, firsts.item, firsts.correct, len(file.bank), model=model, priors=priors)
    seconds = time.perf_counter() - began
    curves = zip(file.bank.items, fit.items.a.tolist(), fit.items.b.tolist(), fit.items.c.tolist(), strict=True)
    items: list[dict[str, Any]] = [{"item": item, "a": a, "b": b, "c": c} for item, a, b, c in curves]
    width = max(len(item) for item in ("item", *file.bank.items))
    lines = [f"{'item':{width}}       a       b       c"]
    lines += [f"{row['item']:{width}} {row['a']:7.3f} {row['b']:7.3f} {row['c']:7.3f}" for row in items]
    verdict = "Converged" if fit.converged else "Did not converge"
    lines.append(f"{verdict} in {seconds:.2f} s, at log-likelihood {fit.log_likelihood:,.2f}.")
    value = {
        "items": items,
        "log_likelihood": fit.log_likelihood,
        "converged": fit.converged,
        "seconds": seconds,
    }
    return value, "\n".join(lines)
