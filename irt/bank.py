"""The items that a tracer can be asked about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from irt.arrays import Ints


@dataclass(frozen=True)
class Bank:
    items: tuple[str, ...]
    notions: tuple[tuple[str, ...], ...]  # of each item

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def index(self) -> dict[str, int]:
        return numbered(self.items)

    @cached_property
    def notion_names(self) -> tuple[str, ...]:
        return tuple(sorted({notion for notions in self.notions for notion in notions}))


def numbered(names: Iterable[str], start: int = 0) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, start)}


def padded(rows: Sequence[Sequence[int]], padding: int) -> Ints:
    """Rows of unequal length as one array, at least one column wide."""
    lengths = np.fromiter(map(len, rows), np.intp)
    table = np.full((len(rows), lengths.max(initial=1)), padding, dtype=np.intp)
    table[np.arange(table.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.intp)
    return table
