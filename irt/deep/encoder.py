"""The convolutional-recurrent encoder: a vector that sums up a learner's history after each visit."""

from torch import Tensor, nn
from torch.nn.functional import pad

from irt.deep.visits import FEATURES

_KERNEL = 3  # visits


class Encoder(nn.Module):
    """The convolution is causal (padded on the left, with no pooling), so no step sees a later one."""

    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.outcome = nn.Linear(FEATURES, width)
        self.convolution = nn.Conv1d(width, width, _KERNEL)
        self.recurrence = nn.LSTM(width, width, batch_first=True)
        self.dropout = nn.Dropout(dropout)

    def forward(self, chapters: Tensor, features: Tensor) -> Tensor:
        """From each visit's chapter as a vector, and its features. All are (histories, steps, ...)."""
        visits = self.dropout(chapters + self.outcome(features))
        local = visits + self.convolution(pad(visits.mT, (_KERNEL - 1, 0))).mT.relu()
        encoded: Tensor = local + self.recurrence(local)[0]
        return encoded
