"""A Transformer over an encoded history. The chapter graph shapes its embeddings, attention and scores."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad, scaled_dot_product_attention

from irt.arrays import Ints
from irt.bank import numbered
from irt.deep.sequences import UNKNOWN, Vocabulary
from irt.deep.visits import FEATURES

_KERNEL = 3  # visits
WIDTH = 64
WINDOW = 64  # visits
_HEADS = 4
_POINTER = 8  # the width of the vectors by which the present picks out earlier visits
_DROPOUT = 0.1
_UNRELATED, _SAME, _EARLIER, _LATER = _RELATIONS = range(4)
_NEVER = -1e4  # a finite logit, so that a course of one chapter still has chances
_FIRST_LEANING = 3.0  # in logits, towards the chapters that the graph puts next, before any training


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


class GraphTensors:
    """The chapter graph as tensors. An extra last chapter is the start token, linked to the root chapters."""

    def __init__(self, chapters: Sequence[str], links: Ints, vocabulary: Vocabulary) -> None:
        self.start = start = len(chapters)
        own = numbered(vocabulary.items, 1)
        self.rows = torch.tensor([*(own.get(name, UNKNOWN) for name in chapters), len(own) + 1])
        self.places = np.full(len(own) + 2, -1)  # of each row, or -1 for a chapter that is gone
        self.places[self.rows.numpy()] = np.arange(start + 1)
        links = links[links[:, 0] != links[:, 1]]
        roots = np.setdiff1d(np.arange(start), links[:, 1])
        links = np.unique(np.concatenate([links, np.column_stack([np.full(len(roots), start), roots])]), axis=0)
        before, after = torch.from_numpy(links.astype(np.int64)).T
        # Each is (chapters, chapters), sparse: times a table, it sums the rows of a chapter's neighbours on one side.
        self.earlier, self.later = self._matrix(after, before), self._matrix(before, after)
        self.relation = torch.full((start + 1, start + 1), _UNRELATED, dtype=torch.uint8)
        self.relation[after, before], self.relation[before, after] = _EARLIER, _LATER
        self.relation.fill_diagonal_(_SAME)

    def _matrix(self, rows: Tensor, columns: Tensor) -> Tensor:
        size, cells = (self.start + 1, self.start + 1), torch.stack([rows, columns])
        return torch.sparse_coo_tensor(cells, torch.ones(len(rows)), size, check_invariants=True).coalesce()


class NextChapterNetwork(nn.Module):
    def __init__(self, vocabulary: Vocabulary, moves: int) -> None:
        super().__init__()
        self.moves = nn.Buffer(torch.zeros(moves, 3, dtype=torch.int64))  # unused here, but saved for `chapter_moves`
        rows = len(vocabulary.items) + 2
        self.own = nn.Parameter(torch.randn(rows, WIDTH).index_fill(0, torch.tensor(UNKNOWN), 0))
        self.neighbours = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        self.encoder = Encoder(WIDTH, _DROPOUT)
        self.norm, self.inner_norm, self.last_norm = (nn.LayerNorm(WIDTH) for _ in range(3))
        self.query, self.key_and_value = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, 2 * WIDTH)
        self.attended = nn.Linear(WIDTH, WIDTH)
        self.feed_forward = nn.Sequential(nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH))
        self.dropout = nn.Dropout(_DROPOUT)
        # By how long ago a visit was and how its chapter is related to the present one: a bias for each head,
        # then what the visit adds to the logits of its chapter, of those after it and of those before it.
        self.by_distance = nn.Parameter(torch.zeros(WINDOW, _HEADS + 3))
        self.by_relation = nn.Parameter(torch.zeros(len(_RELATIONS), _HEADS + 3))
        self.pointing, self.pointed = nn.Linear(WIDTH, 3 * _POINTER), nn.Linear(WIDTH, 3 * _POINTER)
        self.wanted = nn.Linear(WIDTH, WIDTH)
        with torch.no_grad():
            self.by_distance[:, :_HEADS] = -torch.arange(WINDOW)[:, None] / 4.0 ** torch.arange(_HEADS)
            self.by_distance[0, _HEADS + 1] = _FIRST_LEANING
            for weights in (*self.wanted.parameters(), *self.pointing.parameters()):
                weights.zero_()

    def chapters(self, layout: GraphTensors) -> Tensor:
        """(chapters, WIDTH). A chapter that training never saw is described by its neighbours alone."""
        own = embedding(layout.rows, self.own, UNKNOWN)
        sides = [side @ own / (side @ torch.ones(len(own), 1)).clamp(min=1) for side in (layout.earlier, layout.later)]
        vectors: Tensor = own + self.neighbours(torch.cat(sides, -1))
        return vectors

    def forward(self, layout: GraphTensors, chapter: Tensor, features: Tensor, asked: Tensor) -> Tensor:
        """The next chapter's logits after some steps, `asked`, of (histories, steps) visits."""
        vectors = self.chapters(layout)
        encoded = self.norm(self.encoder(embedding(chapter, vectors), features))
        present = chapter.gather(1, asked)
        distance = asked[..., None] - torch.arange(chapter.shape[1])  # (histories, asked, steps)
        relation = layout.relation[present[..., None], chapter[:, None]].long()
        table = (self.by_distance[:, None] + self.by_relation).flatten(0, 1)
        bias = embedding(distance.clamp(min=0) * len(_RELATIONS) + relation, table).movedim(-1, 1)
        future = distance[:, None] < 0
        summary = self._attend(encoded, asked, bias[:, :_HEADS].masked_fill(future, -torch.inf))
        pointers = _split(self.pointing(summary), 3) @ _split(self.pointed(encoded), 3).mT / _POINTER
        pointers = (pointers + bias[:, _HEADS:]) * ~future
        logits: Tensor = self.wanted(summary) @ vectors.T / WIDTH**0.5 + _spread(layout, chapter, pointers)
        return logits.scatter(-1, present[..., None], _NEVER)[..., : layout.start]

    def _attend(self, encoded: Tensor, asked: Tensor, bias: Tensor) -> Tensor:
        now = encoded.gather(1, asked[..., None].expand(-1, -1, WIDTH))
        keys, values = (_split(half, _HEADS) for half in self.key_and_value(encoded).chunk(2, -1))
        heard = scaled_dot_product_attention(_split(self.query(now), _HEADS), keys, values, bias)
        now = self.inner_norm(now + self.dropout(self.attended(heard.transpose(1, 2).flatten(2))))
        summary: Tensor = self.last_norm(now + self.dropout(self.feed_forward(now)))
        return summary


def _split(vectors: Tensor, heads: int) -> Tensor:
    """(histories, steps, width) as (histories, heads, steps, width / heads)."""
    return vectors.view(*vectors.shape[:2], heads, -1).transpose(1, 2)


def _spread(layout: GraphTensors, chapter: Tensor, pointers: Tensor) -> Tensor:
    """Sums (histories, 3, asked, steps) scores onto the visited chapters, those after them and those before them."""
    histories, _, asked, _ = pointers.shape
    cell = (chapter * histories + torch.arange(histories)[:, None]).flatten()
    scores = pointers.permute(0, 3, 1, 2).flatten(0, 1)
    summed = torch.zeros((layout.start + 1) * histories, 3, asked).index_add(0, cell, scores)
    same, onward, back = (part.reshape(layout.start + 1, -1) for part in summed.unbind(1))
    return (same + layout.earlier @ onward + layout.later @ back).T.view(histories, asked, -1)
