"""The value memory of a key-value memory network (Zhang et al., 2017): one step of it, and a whole window at once.

Attention is (..., slots), what is erased, added or read is (..., values), and a memory is (..., slots, values).
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def read(memory: Tensor, attention: Tensor) -> Tensor:
    return (attention.unsqueeze(-2) @ memory).squeeze(-2)


def written(memory: Tensor, attention: Tensor, erase: Tensor, add: Tensor, out: Tensor | None = None) -> Tensor:
    """M (1 − w e) + w a."""
    change = torch.addcmul(add.unsqueeze(-2), erase.unsqueeze(-2), memory, value=-1)
    return torch.addcmul(memory, attention.unsqueeze(-1), change, out=out)


def reads(attention: Tensor, erase: Tensor, add: Tensor) -> Tensor:
    """What each step reads before it writes, from an empty memory. The first two axes are (steps, windows)."""
    window: Callable[..., Tensor] = _Window.apply
    return window(attention, erase, add)


class _Window(torch.autograd.Function):
    """One autograd node for a window, where the plain loop would make several for each step."""

    @staticmethod
    def forward(context: Any, attention: Tensor, erase: Tensor, add: Tensor) -> Tensor:
        before = attention.new_empty(*attention.shape, add.shape[-1])
        before[0] = 0
        memories = before.unbind()
        for memory, after, where, erased, added in zip(memories, memories[1:], attention, erase, add, strict=False):
            written(memory, where, erased, added, out=after)
        context.save_for_backward(attention, erase, add, before)
        return read(before, attention)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        (of_read,), (attention, erase, add, before) = gradients, context.saved_tensors
        # The gradient of the memory after each step follows the same recurrence backwards, adding the read's.
        after = torch.empty_like(before)
        after[-1] = 0
        slopes = after.unbind()
        steps = zip(slopes[1:], slopes, attention[1:], erase[1:], of_read[1:], strict=False)
        for later, earlier, where, erased, added in reversed(list(steps)):
            written(later, where, erased, added, out=earlier)
        held = after * before
        of_attention = read(before.mT, of_read) + read(after.mT, add) - read(held.mT, erase)
        return of_attention, -read(held, attention), read(after, attention)
