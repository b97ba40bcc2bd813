"""Which notions each answer touches, kept so that an answer costs the same however many notions a bank has."""

import numpy as np
import torch
from torch import Tensor

from irt.arrays import Floats, Ints
from irt.bank import Bank, numbered
from irt.deep.sequences import UNKNOWN, Vocabulary

UNTAGGED = ""  # the one notion of every item that names none


class Tagging:
    """Numbers a bank's notions as `bank.notion_names` does, including those that training never saw."""

    def __init__(self, bank: Bank, vocabulary: Vocabulary) -> None:
        numbers = numbered(dict.fromkeys((*bank.notion_names, UNTAGGED)))
        tags = [[numbers[name] for name in dict.fromkeys(names or (UNTAGGED,))] for names in bank.notions]
        self.notion_count = len(numbers)
        rows = numbered(vocabulary.notions, 1)
        self.item_rows = vocabulary.item_rows(bank)
        self.notion_rows = np.array([rows.get(name, UNKNOWN) for name in numbers], dtype=np.intp)
        self._counts = np.array([len(each) for each in tags], dtype=np.intp)
        self._starts = np.cumsum(self._counts) - self._counts
        self._notions = np.array([notion for each in tags for notion in each], dtype=np.intp)

    def touches(self, item: Ints) -> tuple[Ints, Ints]:
        """An entry for each notion of each of `item`: the place in `item` that it belongs to, and the notion."""
        counts = self._counts[item]
        owner = np.repeat(np.arange(len(item)), counts)
        return owner, self._notions[self._starts[item][owner] + places_within(counts)]


def places_within(lengths: Ints) -> Ints:
    """0, 1, 2 and so on along each of several runs laid end to end."""
    places: Ints = np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    return places


def summed(values: Tensor, owner: Tensor, owners: int) -> Tensor:
    """A row for each touch in, a row for each owner out."""
    return values.new_zeros(owners, values.shape[1]).index_add(0, owner, values)


def hiding(rows: Ints, share: float) -> Tensor:
    """Replaces a random share of `rows` by `UNKNOWN`, so that a network learns to handle items added later."""
    shown = torch.from_numpy(rows)
    return shown.masked_fill(torch.rand(len(rows)) < share, UNKNOWN) if share else shown


class NotionTable:
    """A sparse table with a row for each (learner, notion). Rows that were never written read as 0."""

    def __init__(self, width: int) -> None:
        self._places: dict[tuple[int, int], int] = {}
        self._rows = np.zeros((1, width))

    def read(self, learner: Ints, notion: Ints) -> Floats:
        return self._rows[[self._places.get(key, 0) for key in zip(learner.tolist(), notion.tolist(), strict=True)]]

    def write(self, learner: Ints, notion: Ints, rows: Floats) -> None:
        keys = zip(learner.tolist(), notion.tolist(), strict=True)
        places = [self._places.setdefault(key, len(self._places) + 1) for key in keys]
        if len(self._places) >= len(self._rows):
            self._rows = np.pad(self._rows, ((0, len(self._places)), (0, 0)))
        self._rows[places] = rows
