"""Which chapter a learner turns to next, from their history and the course's graph.

In the `Answers` that this module takes, an item is a chapter: its place in `chapters`. `links` is (links, 2): the
places of a prerequisite and of a chapter that needs it. Cycles are fine.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from irt.arrays import Floats, Ints
from irt.deep import weights
from irt.deep.chapter_moves import Moves, counted
from irt.deep.next_chapter_network import WINDOW, GraphTensors, NextChapterNetwork
from irt.deep.sequences import Batch, Vocabulary
from irt.deep.training import Schedule, fit, one_thread, seeded
from irt.deep.visits import FEATURES, Visits
from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import Progress

SCHEDULE = Schedule(epochs=15, rate=0.01, decay=0.05, window=WINDOW, cells=1024, averaged=True)
CONTEXT = 48  # the latest visits, which a prediction reads
_MOST_READ = 3_000_000  # visits, over all epochs: a large school needs fewer of them
_AT_ONCE = 128  # histories


class NextChapter:
    def __init__(self, network: NextChapterNetwork, layout: GraphTensors) -> None:
        self.network, self.layout = network, layout
        self.moves = Moves(network.moves.numpy(), layout.places, layout.start)

    def chances(self, answers: Answers, learners: int) -> Floats:
        """(learners, chapters), after all their answers. A row sums to 1, with nothing for the present chapter."""
        _check("learner", answers.learner, learners)
        visits = Visits.of(answers)
        return self.after(visits, visits.latest(learners))

    @one_thread()
    def after(self, visits: Visits, rows: Ints) -> Floats:
        """The next chapter's chances after each of these visits. Row -1 means before the first visit."""
        _check("chapter", visits.chapter, self.layout.start)
        chapter, features = _inputs(visits, self.layout)
        made = np.append(visits.place + 1, 0)[rows]
        length = np.minimum(made + 1, CONTEXT)  # with the opening step, while that is in reach
        chances = np.empty((len(rows), self.layout.start), np.float32)
        by_length = np.argsort(length, kind="stable")
        for first in range(0, len(rows), _AT_ONCE):
            some = by_length[first : first + _AT_ONCE]
            last = length[some, None] - 1
            ago = np.maximum(last - np.arange(last.max() + 1), 0)
            steps = np.where(ago < made[some, None], rows[some, None] - ago, -1)
            logits = self.network(self.layout, chapter[steps], features[steps], torch.from_numpy(last))
            chances[some] = self.moves.blended(chapter.numpy()[rows[some]], logits[:, 0].softmax(-1).numpy())
        return chances


def train(chapters: Sequence[str], links: Ints, answers: Answers, seed: int, progress: Progress) -> bytes:
    """With no answers to train on, the model simply favours the chapters that the graph puts next."""
    _check("chapter", answers.item, len(chapters))
    visits = Visits.of(answers)
    vocabulary = Vocabulary(tuple(chapters[place] for place in np.unique(visits.chapter).tolist()), ())
    layout = _layout(chapters, links, vocabulary)
    chapter, features = _inputs(visits, layout)
    previous, own_row = visits.previous, layout.rows[chapter].numpy()
    moves = counted(own_row[previous], own_row[:-1])

    def forward(batch: Batch) -> Tensor:
        steps = previous[batch.rows]
        every_step = torch.arange(steps.shape[1]).expand(steps.shape)
        return network.forward(layout, chapter[steps], features[steps], every_step)

    def loss(logits: Tensor, batch: Batch) -> Tensor:
        real = torch.from_numpy(batch.real)
        return cross_entropy(logits[real], chapter[batch.rows][real], reduction="sum")

    with seeded(seed):
        network = NextChapterNetwork(vocabulary, len(moves))
        network.moves.copy_(torch.from_numpy(moves))
        if len(visits):
            schedule = replace(SCHEDULE, epochs=min(SCHEDULE.epochs, max(1, _MOST_READ // len(visits))))
            fit(network, forward, visits.openings, schedule, seed, progress, loss=loss)
    return weights.saved(network, vocabulary, moves=len(moves))


def load(data: bytes, chapters: Sequence[str], links: Ints) -> NextChapter:
    """Chapters are matched by name, so the course may have changed since the training."""
    network, vocabulary = weights.loaded(data, NextChapterNetwork)
    return NextChapter(network, _layout(chapters, links, vocabulary))


def _layout(chapters: Sequence[str], links: Ints, vocabulary: Vocabulary) -> GraphTensors:
    if not chapters:
        raise ValueError("there is no chapter to predict")
    links = np.asarray(links, dtype=np.intp).reshape(-1, 2)
    _check("chapter", links, len(chapters))
    return GraphTensors(chapters, links, vocabulary)


def _inputs(visits: Visits, layout: GraphTensors) -> tuple[Tensor, Tensor]:
    """Each visit's chapter and features. An extra last row (index -1) is the start token of every history."""
    features = np.concatenate([visits.features, np.zeros((1, FEATURES), np.float32)])
    return torch.from_numpy(np.append(visits.chapter, layout.start).astype(np.int64)), torch.from_numpy(features)


def _check(kind: str, numbers: Ints, count: int) -> None:
    if len(outside := numbers[(numbers < 0) | (numbers >= count)]):
        raise ValueError(f"there is no {kind} {outside[0]}: there are {count}, numbered from 0")
