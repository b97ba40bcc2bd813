"""A calibration and its diagnostics as one plain record for each item, and as a table."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from irt.fitting.analysis.item_fit import ItemFit
from irt.fitting.calibration.fit import Calibration
from irt.items import Items

ItemRecord = dict[str, Any]

POOR_FIT_P = 0.001
POOR_FIT_GAP = 0.05
_FORMATS = dict.fromkeys(("a", "se_a", "b", "se_b", "c", "se_c"), ".3f") | {
    "answers": "d",
    "misfit": ".3f",
    "p_value": ".3f",
}


def item_records(names: Sequence[str], fit: Calibration, errors: Items | None, judged: ItemFit) -> list[ItemRecord]:
    """Ready for JSON: what is unknown or not finite is None."""
    errors = errors or Items(*np.full((3, len(names)), np.nan))
    columns = {
        "a": fit.items.a,
        "b": fit.items.b,
        "c": fit.items.c,
        "se_a": errors.a,
        "se_b": errors.b,
        "se_c": errors.c,
        **vars(judged),
        "steadied": fit.steadied,
    }
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [
        {"item": name} | {key: value if math.isfinite(value) else None for key, value in zip(columns, row, strict=True)}
        for name, row in zip(names, rows, strict=True)
    ]


def item_table(records: Sequence[ItemRecord]) -> list[str]:
    rows = [["item", *_FORMATS, "note"]]
    for record in records:
        numbers = ["-" if record[key] is None else format(record[key], form) for key, form in _FORMATS.items()]
        rows.append([record["item"], *numbers, _note(record)])
    name_width, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(name_width), *map(str.rjust, numbers, widths), note]).rstrip()
        for name, *numbers, note in rows
    ]


def fits_poorly(record: ItemRecord) -> bool:
    return bool(record["p_value"] < POOR_FIT_P and record["misfit"] > POOR_FIT_GAP)


def _note(record: ItemRecord) -> str:
    notes = {
        "likely wrong key": record["likely_wrong_key"],
        "poor fit": fits_poorly(record),
        "steadied by priors": record["steadied"],
    }
    return ", ".join(note for note, applies in notes.items() if applies)
