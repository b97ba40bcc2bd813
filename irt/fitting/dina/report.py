"""A DINA calibration as plain data, and as a table."""

from typing import Any

from irt.bank import Bank
from irt.fitting.dina.evidence import QMatrix
from irt.fitting.dina.exact import ExactFit
from irt.fitting.dina.higher_order import HigherOrderFit


def dina_record(bank: Bank, q: QMatrix, fit: ExactFit | HigherOrderFit, seconds: float) -> dict[str, Any]:
    """An item with no skill has no guess, since everyone meets its demand."""
    rates = zip(bank.items, bank.notions, fit.slip.tolist(), fit.guess.tolist(), strict=True)
    return {
        "items": [
            {"item": item, "slip": slip, "guess": guess if skills else None, "skills": skills}
            for item, skills, slip, guess in rates
        ],
        "merged": [notions for notions in q.attributes if len(notions) > 1],
        "method": "exact" if isinstance(fit, ExactFit) else "levels",
        "log_likelihood": fit.log_likelihood,
        "converged": fit.converged,
        "seconds": seconds,
    }


def dina_table(record: dict[str, Any]) -> list[str]:
    width = max(len("item"), *(len(row["item"]) for row in record["items"]))
    lines = [f"{'item':{width}}   slip  guess  skills"]
    for row in record["items"]:
        guess = "-" if row["guess"] is None else f"{row['guess']:.3f}"
        lines.append(f"{row['item']:{width}}  {row['slip']:.3f}  {guess:>5}  {_skills(row)}")
    lines += [f"Merged, since the same items need them: {', '.join(notions)}." for notions in record["merged"]]
    if record["method"] == "levels":
        lines.append("There are too many sets of skills to list, so this is the approximate, higher-order model.")
    return lines


def _skills(row: dict[str, Any]) -> str:
    if not row["skills"]:
        return "none, so every wrong answer is a slip"
    warning = " (having them does not help: check the key and the skills)" if row["guess"] >= 1 - row["slip"] else ""
    return ", ".join(row["skills"]) + warning
