"""A course's chapters and questions as the cells of its totals, under names that other schools know."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from irt.arrays import Floats
from irt.bank import numbered
from irt.fitting.answers import Answers
from irt.fitting.calibration.pooling.noise import Noise
from irt.fitting.calibration.pooling.shifts import School, pooled_shifts
from irt.fitting.calibration.pooling.totals import Totals, exact_totals
from irt.tracer import Tracer
from notions.course.outline import Outline
from server.integrations.pooling.messages import SentTotals


class Cells:
    """Reserved questions are left out, since an item's name is a hash of its key. So are cards, which nobody marks."""

    def __init__(self, outline: Outline) -> None:
        listings = tuple(each for each in outline.listings if not (each.reserved or each.is_card))
        self.outline = replace(outline, listings=listings)
        self._items = numbered(each.labelled for each in listings)
        self._chapters = numbered(sorted({each.chapter for each in listings}))
        self._chapter_of = np.array([self._chapters[each.chapter] for each in listings])

    def totals(self, firsts: Answers) -> Totals:
        """Without noise. `firsts` number their items as `self.outline` does."""
        return exact_totals(Tracer(self.outline.bank, self.outline.models(None)), self._chapter_of, firsts)

    def message(self, blurred: Totals, students: float) -> SentTotals:
        return SentTotals(
            format=1,
            students=max(round(students), 0),
            chapters=dict(zip(self._chapters, blurred.chapters.tolist(), strict=True)),
            items=dict(zip(self._items, blurred.items.tolist(), strict=True)),
        )

    def shifts(self, by_school: Iterable[Sequence[SentTotals]], noise: Noise) -> dict[str, float]:
        schools = [
            School(
                _summed(self._chapters, [each.chapters for each in sent]),
                _summed(self._items, [each.items for each in sent]),
            )
            for sent in by_school
        ]
        if not (schools and self._items):
            return {}
        shifts = np.round(pooled_shifts(schools, self._chapter_of, noise), 2).tolist()
        return {name: shift for name, shift in zip(self._items, shifts, strict=True) if shift}


def _summed(places: Mapping[str, int], sent: Iterable[Mapping[str, tuple[int, int]]]) -> Floats:
    """Names that this course lacks are passed over: each school may have edited its copy."""
    sums = np.zeros((len(places), 3))
    for cells in sent:
        if known := [name for name in cells if name in places]:
            sums[[places[name] for name in known]] += [(*cells[name], 1) for name in known]
    return sums
