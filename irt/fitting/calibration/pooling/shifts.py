"""From schools' noisy totals to how much harder each item is than its label says.

A chapter is drawn towards its labels, and an item towards its chapter, each by as much as its totals are noise. So a
large bank learns about its chapters long before its items.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from irt.arrays import Floats, Ints
from irt.fitting.calibration.pooling.noise import IN_CHAPTERS, IN_ITEMS, Noise

FURTHEST = 3.0  # that an item moves from its label

_CHAPTER_SPREAD, _ITEM_SPREAD = 0.6, 0.9  # of the shifts, before any totals
_SAMPLING = 0.35  # the variance of a gap that has no noise, for each unit of its weight
_STRETCH = 1.25  # one step from the labels falls short, since curves flatten
_LOUDEST = 3  # times the middle school's totals
_PULL = 3  # spreads that a lone school can move a shift; among n schools, over the root of n


@dataclass(frozen=True, eq=False)
class School:
    """The sum of all the `Totals` that it has sent. A third column counts the times that each cell got noise."""

    chapters: Floats
    items: Floats


def pooled_shifts(schools: Sequence[School], chapter_of: Ints, noise: Noise) -> Floats:
    by_chapter = _shifts([each.chapters for each in schools], IN_CHAPTERS, noise, 0.0, _CHAPTER_SPREAD)
    by_item = _shifts([each.items for each in schools], IN_ITEMS, noise, by_chapter[chapter_of], _ITEM_SPREAD)
    shifts: Floats = np.clip(_STRETCH * by_item, -FURTHEST, FURTHEST)
    return shifts


def _shifts(sums: list[Floats], unit: int, noise: Noise, centre: float | Floats, spread: float) -> Floats:
    blur = noise.scale / unit
    gaps, weights, variances = _none_too_loud(np.array(sums) * [1 / unit, 1 / unit, blur**2], blur)
    variance = variances.sum(axis=0)
    weight = _steadied(weights.sum(axis=0), variance)
    trust = spread**2 * weight / (spread**2 * weight**2 + _SAMPLING * weight + variance + 1e-9)
    most = _PULL * spread / np.sqrt(len(sums))
    shifts: Floats = centre + np.clip(trust * (gaps - weights * centre), -most, most).sum(axis=0)
    return shifts


def _none_too_loud(sums: Floats, blur: float) -> tuple[Floats, Floats, Floats]:
    """Scales down a school whose totals would drown the others'. Each result is (schools, cells)."""
    gaps, weights, variances = np.moveaxis(sums, -1, 0)
    sizes = np.sqrt((gaps**2 + weights**2 + variances).sum(axis=1, keepdims=True))
    usual = max(median_low(sizes.ravel().tolist()), blur * np.sqrt(3 * gaps.shape[1]))  # at least that of pure noise
    kept = np.minimum(1, _LOUDEST * usual / np.maximum(sizes, 1e-9))
    return gaps * kept, weights * kept, variances * kept**2


def _steadied(weight: Floats, variance: Floats) -> Floats:
    """Weights are noisy too, so each is drawn towards their mean."""
    mean, true_variance = weight.mean(), max(weight.var() - variance.mean(), 1e-9)
    steadied: Floats = np.maximum(mean + (weight - mean) * true_variance / (true_variance + variance), 0)
    return steadied
