"""The convolutional-recurrent encoder: what a history amounts to after each of its visits."""

from torch import Tensor, nn
from torch.nn.functional import pad

from irt.deep.visits import FEATURES

_KERNEL = 3  # visits


class Encoder(nn.Module):
    """The convolution is padded on the side of the past alone, and nothing is pooled: no step sees a later one."""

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
