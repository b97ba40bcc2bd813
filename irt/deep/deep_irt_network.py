"""One member of `deep-irt`: a key-value memory network whose output is an item response curve."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from irt.deep import memory
from irt.deep.sequences import UNKNOWN, Vocabulary

HEADS = ("1pl", "2pl", "deep-irt")
ABILITY_WEIGHT = 3.0  # Deep-IRT's λ
SLOTS, VALUES = 16, 32
_KEY, _HIDDEN = 32, 32
# Standard deviations of the priors on each item's own parameters.
_DIFFICULTY_SPREAD, _DISCRIMINATION_SPREAD, _KEY_SPREAD = 1.0, 0.25, 0.1


class ItemEncoding(NamedTuple):
    """A network's encoding of some items, which does not depend on the learner."""

    key: Tensor
    attention: Tensor
    difficulty: Tensor
    discrimination: Tensor


@dataclass(frozen=True)
class BankRows:
    """For each item of a bank, its row and its notions' rows in a member's tables."""

    item: Tensor
    notions: Tensor


class MemoryNetwork(nn.Module):
    """An item is the mean of its notions, plus what its own answers have shown. So a new item is just its notions.

    Only the vocabulary's first `keyed` items have a key of their own, which bounds the size for a large bank.
    """

    def __init__(self, head: str, vocabulary: Vocabulary, keyed: int) -> None:
        super().__init__()
        self.head, self.keyed = head, keyed
        items, notions = len(vocabulary.items) + 1, len(vocabulary.notions) + 1
        self.notion_keys = nn.Parameter(0.3 * torch.randn(notions, _KEY))
        self.item_keys = nn.Parameter(torch.zeros(keyed + 1, _KEY))
        # Difficulty, and for 2PL the log of discrimination.
        self.curves = nn.Parameter(torch.zeros(items, 2 if head == "2pl" else 1))
        self.slot_keys = nn.Linear(_KEY, SLOTS)
        self.curve_of_key = nn.Linear(_KEY, self.curves.shape[1])
        self.writing = nn.Linear(2 * (_KEY + 1) + 1, 2 * VALUES)
        self.focus = nn.Linear(_KEY, VALUES + _HIDDEN)
        self.summary = nn.Linear(2 * VALUES, _HIDDEN, bias=False)
        self.to_ability = nn.Linear(_HIDDEN, 1, bias=False)

    def asked(self, rows: BankRows, item: Tensor) -> ItemEncoding:
        own, notions = rows.item[item], rows.notions[item.flatten()]
        key = embedding_bag(notions, self.notion_keys, mode="mean", padding_idx=UNKNOWN).view(*item.shape, _KEY)
        key = key + embedding(torch.where(own <= self.keyed, own, UNKNOWN), self.item_keys, UNKNOWN)
        curve = self.curve_of_key(key) + embedding(own, self.curves, UNKNOWN)
        discrimination = curve[..., 1].exp() if self.head == "2pl" else torch.ones(item.shape)
        return ItemEncoding(key, (3 * self.slot_keys(key)).softmax(-1), curve[..., 0], discrimination)

    def erase_and_add(self, asked: ItemEncoding, correct: Tensor) -> tuple[Tensor, Tensor]:
        item, sign = torch.cat([asked.key, asked.difficulty[..., None]], -1), 2.0 * correct[..., None] - 1
        erase, add = self.writing(torch.cat([item, item * sign, sign], -1)).chunk(2, -1)
        return erase.sigmoid(), add.tanh()

    def ability(self, asked: ItemEncoding, read: Tensor) -> Tensor:
        """In logits. It is 0 for an empty memory, so a newcomer's chances depend on difficulty alone."""
        gate, context = self.focus(asked.key).split([VALUES, _HIDDEN], -1)
        summary = (self.summary(torch.cat([read, read * gate], -1)) + context).tanh() - context.tanh()
        ability: Tensor = self.to_ability(summary)[..., 0]
        return ABILITY_WEIGHT * (ability / 2).tanh() if self.head == "deep-irt" else ability

    def forward(self, rows: BankRows, item: Tensor, correct: Tensor) -> Tensor:
        """The logit of each of (steps, windows) answers, from the steps before it."""
        asked = self.asked(rows, item)
        return logit_of(asked, self.ability(asked, memory.reads(asked.attention, *self.erase_and_add(asked, correct))))

    def penalty(self) -> Tensor:
        spreads = torch.tensor([_DIFFICULTY_SPREAD, _DISCRIMINATION_SPREAD])[: self.curves.shape[1]]
        return 0.5 * ((self.curves / spreads).square().sum() + self.item_keys.square().sum() / _KEY_SPREAD**2)


def logit_of(asked: ItemEncoding, ability: Tensor) -> Tensor:
    return asked.discrimination * (ability - asked.difficulty)
