"""The research models, on PyTorch. Import a module of this package only if `INSTALLED`."""

from importlib.util import find_spec

INSTALLED = find_spec("torch") is not None
NAMES = ("deep-irt", "forgetting", "neural-cd")  # the keys of `models.MODELS`, which cannot be imported without torch
