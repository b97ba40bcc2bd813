"""What a learner knows of one topic, such as a notion or a chapter: a belief over a few levels, which learning moves.

A level is the share of the topic's items that the learner could answer without guessing. The belief is a hidden Markov
model's, as in Bayesian knowledge tracing, but with several levels and with each item's own difficulty. Unlike a normal
belief it can jump, so that a learner who has just understood is not held back by their earlier answers.

A belief lies along the last axis. Any axes before it are topics or learners.
"""

import numpy as np
from numpy.typing import ArrayLike

from irt.arrays import Floats, logit, sigmoid
from irt.items import Items
from irt.tracer import DAY

LEVELS = np.array([0.05, 0.3, 0.55, 0.9, 0.98])

_USUAL = np.array([0.18, 0.25, 0.3, 0.19, 0.08])  # before anything is known
_KNOWN = np.array([0, 0, 0, 0.8, 0.2])  # just after understanding
_LEARNING = 0.1  # the chance at each answer of moving up, to any level that is no lower
_LEARNING_ALONG = 0.6  # the chance at each answer of understanding, where the wider topic is surely known
_LAPSE = 0.015  # the chance at each answer that the earlier ones no longer hold
_SLIP = 0.07  # the chance of missing a known item, however easy
_LEANING = 1.5  # how far a first belief leans towards what other topics foretell
_FURTHEST = 0.5  # logits that an item may count as easier or harder than its topic
_HALF_LIFE = 365 * DAY
_LOGITS = logit(LEVELS)
_UPWARDS = np.triu(np.tile([0, 0.2, 0.25, 0.47, 0.08], (len(LEVELS), 1)))  # (from, to)
_UPWARDS /= _UPWARDS.sum(axis=1, keepdims=True)


def level_of(belief: Floats) -> Floats:
    level: Floats = belief @ LEVELS
    return level


def first_belief(foretold: ArrayLike) -> Floats:
    """Before a topic's first answer. `foretold` is the level that the learner's ability at large suggests."""
    return _normalised(_USUAL * np.exp(_LEANING * (np.asarray(foretold)[..., None] - 0.5) * LEVELS))


def faded(belief: Floats, seconds: ArrayLike) -> Floats:
    kept = 0.5 ** (np.asarray(seconds)[..., None] / _HALF_LIFE)
    later: Floats = kept * belief + (1 - kept) * _USUAL
    return later


def practised(belief: Floats, answers: ArrayLike) -> Floats:
    """After learning from the feedback on that many answers."""
    count = np.asarray(answers)[..., None]
    learnt, lapsed = 1 - (1 - _LEARNING) ** count, 1 - (1 - _LAPSE) ** count
    upwards = np.einsum("...f,ft->...t", belief, _UPWARDS)  # `@` rounds by how many beliefs there are
    moved: Floats = (1 - learnt - lapsed) * belief + learnt * upwards + lapsed * _USUAL
    return moved


def carried_along(belief: Floats, wider: Floats) -> Floats:
    """A topic is the likelier to be understood, the surer it is that the `wider` one around it is."""
    learnt = _LEARNING_ALONG * np.einsum("...l,l", wider, np.sign(_KNOWN))[..., None] ** 2
    moved: Floats = (1 - learnt) * belief + learnt * _KNOWN
    return moved


def answered(
    belief: Floats, item: Items, topic_difficulty: ArrayLike, correct: ArrayLike, weight: ArrayLike = 1
) -> Floats:
    """After an answer to `item`, which counts as `weight` of one. `topic_difficulty` is the mean b of its items."""
    ease = np.clip(item.a * (np.asarray(topic_difficulty) - item.b), -_FURTHEST, _FURTHEST)[..., None]
    chance = item.c[..., None] + (1 - item.c[..., None]) * (1 - _SLIP) * sigmoid(_LOGITS + ease)
    return _normalised(
        belief * np.where(np.asarray(correct)[..., None], chance, 1 - chance) ** np.asarray(weight)[..., None]
    )


def _normalised(weights: Floats) -> Floats:
    shares: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return shares
