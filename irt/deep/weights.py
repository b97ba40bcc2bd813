"""A trained network as bytes: an npz file of plain arrays, with no pickle, so that reading one runs no code."""

import io
import json
import zipfile
import zlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
import torch
from torch import nn

from irt.deep.sequences import Vocabulary

_HEADER = "header.json"

Network = TypeVar("Network", bound=nn.Module)


class Unreadable(ValueError):
    """The bytes are damaged, or are the weights of another model."""


def saved(network: nn.Module, vocabulary: Vocabulary, **settings: Any) -> bytes:
    """`settings` are JSON values: whatever it takes to build the same network again."""
    header = json.dumps([vocabulary.items, vocabulary.notions, settings]).encode()
    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    file = io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **{_HEADER: np.frombuffer(header, np.uint8)}, **arrays)
    return file.getvalue()


def loaded(data: bytes, build: Callable[..., Network]) -> tuple[Network, Vocabulary]:
    """Calls `build(vocabulary, **settings)` and fills in the weights. The network is frozen, in evaluation mode."""
    try:
        with np.load(io.BytesIO(data), allow_pickle=False) as file:
            arrays = dict(file)
        items, notions, settings = json.loads(arrays.pop(_HEADER).tobytes())
        vocabulary = Vocabulary(tuple(items), tuple(notions))
        with torch.random.fork_rng(devices=[]):
            network = build(vocabulary, **settings)
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    except (ValueError, TypeError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise Unreadable(f"these are not this model's weights: {error}") from error
    return network.eval().requires_grad_(False), vocabulary
