"""The policy's network: the same few weights score every chapter, so their number does not depend on the course."""

from torch import Tensor, nn

from irt.deep.paths.features import FEATURES

WIDTH = 32


class Scorer(nn.Module):
    """A chapter's score is `base + slope * freshness`, so one pass serves every step of a plan."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden, self.last = nn.Linear(FEATURES, WIDTH), nn.Linear(WIDTH, 2)
        # Untrained, it scores all chapters alike, and a plan keeps the course's order.
        nn.init.zeros_(self.last.weight)
        nn.init.zeros_(self.last.bias)

    def forward(self, features: Tensor) -> Tensor:
        """From (..., FEATURES) to (..., 2): base and slope."""
        terms: Tensor = self.last(self.hidden(features).tanh())
        return terms
