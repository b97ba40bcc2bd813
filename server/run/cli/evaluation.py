"""The command that scores a model on an answers file, and the table that scores are shown in."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from irt import deep
from notions.errors import Refused
from server.run.cli.command import FILE, Outcome, progress, reporting
from server.run.cli.doubts import naming_doubts

if TYPE_CHECKING:
    from irt.fitting.scores import Scores

_MODELS = ["phone", "3pl", "pbbow", "pbbow-paper", "dina", "question-mean", *deep.NAMES]
_PROTOCOLS = ["next", "random", "adaptive"]


@reporting("evaluate", database=False)
@click.argument("answers", type=FILE)
@click.option("--model", type=click.Choice(_MODELS, case_sensitive=False), default="phone", show_default=True)
@click.option("--protocol", type=click.Choice(_PROTOCOLS, case_sensitive=False), default="next", show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--predictions", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Write row,p here.")
@naming_doubts
def evaluate(answers: Path, model: str, protocol: str, seed: int, predictions: Path | None) -> Outcome:
    """Fit a model, and score it on held-out students."""
    from notions.formats.tables.answers_file import read_answers
    from server.fitting import evaluating

    if predictions:
        _check_destination(predictions, answers, protocol)
    file = read_answers(answers)
    done = evaluating.evaluate(file, model, protocol, seed, progress)
    if predictions:
        pairs = sorted(zip(done.rows.tolist(), done.chances.tolist(), strict=True))
        predictions.write_text("row,p\n" + "".join(f"{row},{chance:.8g}\n" for row, chance in pairs))
    value = asdict(done.scores) | {
        "seconds": done.seconds,
        "model_bytes": done.model_bytes,
        "predictions": len(done.chances),
        "baseline": done.baseline,
    }
    cost = f"Fitted in {done.seconds:.1f} s; {done.model_bytes / 1000:,.0f} kB of files."
    summary = f"{len(done.chances):,} predictions. {cost}"
    return value, "\n".join(
        [*score_table({"question-mean": done.baseline, model: done.scores}), summary, *file.left_out_lines]
    )


def _check_destination(predictions: Path, answers: Path, protocol: str) -> None:
    if protocol != "next":
        raise Refused("--predictions goes with --protocol next, the one that predicts each row once.")
    if not predictions.parent.is_dir():
        raise Refused(f"Cannot write {predictions}: the folder {predictions.parent} does not exist.")
    if predictions.exists() and predictions.samefile(answers):
        raise Refused("--predictions names the answers file itself. Give it another name.")


def score_table(rows: Mapping[str, "Scores"]) -> list[str]:
    lines = [f"{'':20}    AUC  accuracy  log loss  calibration error"]
    for name, row in rows.items():
        auc = "-" if row.auc is None else f"{row.auc:.3f}"
        lines.append(f"{name:20} {auc:>6} {row.accuracy:9.3f} {row.log_loss:9.4f} {row.calibration_error:18.3f}")
    return lines
