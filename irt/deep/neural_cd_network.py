"""The layers of neural cognitive diagnosis, and their batch form.

The interaction network takes mastery less difficulty on an item's own notions. None of its weights is negative, so more
mastery never lowers a prediction. No learner has an embedding: mastery is inferred from their answers, each of which
adds evidence and precision as it would to a normal belief. So a stranger is read exactly as a training learner was.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, softplus

from irt.arrays import Ints
from irt.deep.sequences import UNKNOWN, Batch, Vocabulary
from irt.deep.tagging import Tagging, hiding, summed
from irt.fitting.answers import Answers

_WIDTHS = 32, 16
_UNKNOWN_ITEMS, _UNKNOWN_NOTIONS = 0.02, 0.02  # the shares hidden in training
_PACE = 3.0  # scales the parameters, so that a rarely answered item learns its traits in few steps
# An item's traits, and the spreads of their normal priors.
_DIFFICULTY, _DISCRIMINATION, _OFFSET, _PRECISION, _RIGHT, _WRONG = range(6)
_SPREADS = torch.tensor([0.8, 0.4, 0.5, 0.4, 0.4, 0.4])
_SHUFFLED = 0.5  # share of training windows; otherwise a test's last items would never be seen as evidence


class DiagnosisNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        notions, (wide, narrow) = len(vocabulary.notions) + 1, _WIDTHS
        self.items = nn.Parameter(torch.zeros(len(vocabulary.items) + 1, len(_SPREADS)))
        # Per notion: mean, weight of all answers, weight of its own, their precision (the last 3 pre-softplus).
        self.notions = nn.Parameter(torch.zeros(notions, 4))
        self.any_notion = nn.Parameter(torch.tensor([0.0, 1.0, 0.0, 2.0]))
        self.overall_precision = nn.Parameter(torch.tensor(2.0))
        # Weights are taken as absolute values.
        self.first = nn.Parameter(torch.rand(wide).repeat(notions, 1) * 1.5)
        self.second = nn.Parameter(torch.rand(narrow, wide) * 2 / wide)
        self.third = nn.Parameter(torch.rand(1, narrow) * 6 / narrow)
        self.biases = nn.ParameterList(torch.randn(width) * 0.3 for width in (wide, narrow, 1))

    def traits(self, item_rows: Ints) -> Tensor:
        items = hiding(item_rows, _UNKNOWN_ITEMS * self.training)
        return _PACE * self.items.index_select(0, items) * (items != UNKNOWN)[:, None]

    def evidence(self, traits: Tensor, correct: Tensor) -> Tensor:
        """(answers, 2): each answer's evidence and precision. A right answer to a harder item counts for more."""
        precision, hardness = traits[:, _PRECISION].exp(), traits[:, _DIFFICULTY] - traits[:, _OFFSET]
        right, wrong = torch.sigmoid(traits[:, _RIGHT] + hardness), -torch.sigmoid(traits[:, _WRONG] - hardness)
        return torch.stack([4 * precision * torch.where(correct, right, wrong), precision], dim=1)

    def mastery(self, notion_rows: Tensor, overall: Tensor, own: Tensor) -> Tensor:
        """From 0 to 1, given the summed evidence of all a learner's answers, and of those on the notion."""
        mean, *positive = (self.notions.index_select(0, notion_rows) + self.any_notion).unbind(dim=1)
        shared, specific, precision = map(softplus, positive)
        general = overall[:, 0] / (overall[:, 1] + 2 * softplus(self.overall_precision))
        return torch.sigmoid(mean + shared * general + specific * own[:, 0] / (own[:, 1] + 2 * precision))

    def interact(self, traits: Tensor, owner: Tensor, notion_rows: Tensor, mastery: Tensor) -> Tensor:
        """Each item's logit, from a mastery for each of its notions."""
        lead = (mastery - torch.sigmoid(traits[owner, _DIFFICULTY])) * 2 * traits[owner, _DISCRIMINATION].exp()
        inputs = summed(lead[:, None] * self.first.index_select(0, notion_rows).abs(), owner, len(traits))
        hidden = torch.tanh(inputs / torch.bincount(owner, minlength=len(traits))[:, None] + self.biases[0])
        hidden = torch.tanh(linear(hidden, self.second.abs(), self.biases[1]))
        return linear(hidden, self.third.abs(), self.biases[2])[:, 0] + traits[:, _OFFSET]

    def prior_cost(self) -> Tensor:
        return ((_PACE * self.items / _SPREADS).square().sum() + 4 * self.notions.square().sum()) / 2

    def forward(self, tagging: Tagging, answers: Answers, batch: Batch) -> Tensor:
        """Each cell's logit from the cells before it. In training, some windows are read in a random order."""
        run, step = np.nonzero(batch.real)
        if self.training:
            shuffled = (torch.rand(len(batch.real)) < _SHUFFLED).numpy()[run]
            step = step[np.lexsort((torch.rand(len(run)).numpy() * shuffled, run))]
        answers = answers[batch.rows[run, step]]
        owner, notion = tagging.touches(answers.item)
        owners, rows = torch.from_numpy(owner), hiding(tagging.notion_rows[notion], _UNKNOWN_NOTIONS * self.training)
        traits = self.traits(tagging.item_rows[answers.item])
        evidence = self.evidence(traits, torch.from_numpy(answers.correct))
        own = _sums_before(evidence[owners], run[owner] * tagging.notion_count + notion)
        logits = self.interact(traits, owners, rows, self.mastery(rows, _sums_before(evidence, run)[owners], own))
        return logits.new_zeros(batch.real.shape).index_put((torch.from_numpy(run), torch.from_numpy(step)), logits)


def _sums_before(values: Tensor, group: Ints) -> Tensor:
    """For each row, the sum of the earlier rows of its group."""
    order = np.argsort(group, kind="stable")
    # In double precision, since a group's sum is the small difference of two running totals.
    totals = nn.functional.pad(values[order].double().cumsum(dim=0), (0, 0, 1, 0))
    return (totals[np.argsort(order)] - totals[np.searchsorted(group[order], group)]).float()
