"""Tuning the scorer with sb3-contrib's maskable PPO."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.type_aliases import Schedule
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import Tensor, nn

from irt.deep.paths.env import FRESHNESS, OFFERED, SLOTS, Episode, PathEnv
from irt.deep.paths.features import FEATURES
from irt.deep.paths.graph import ChapterGraph
from irt.deep.paths.network import WIDTH, Scorer
from irt.fitting.tracer.stack import Progress

_ENVIRONMENTS, _ROLLOUT = 32, 128
ROUND = _ENVIRONMENTS * _ROLLOUT  # steps between two updates
_RATE = 0.01


class _Heads(nn.Module):
    """Replaces the library's `MlpExtractor`, which would give each slot weights of its own."""

    def __init__(self) -> None:
        super().__init__()
        self.scorer = Scorer()
        self.critic = nn.Sequential(nn.Linear(OFFERED + 1, WIDTH), nn.Tanh(), nn.Linear(WIDTH, 1))
        nn.init.zeros_(self.critic.get_parameter("2.weight"))
        nn.init.zeros_(self.critic.get_parameter("2.bias"))

    def forward(self, seen: Tensor) -> tuple[Tensor, Tensor]:
        return self.forward_actor(seen), self.forward_critic(seen)

    def forward_actor(self, seen: Tensor) -> Tensor:
        slots = seen.view(len(seen), SLOTS, -1)
        base, slope = self.scorer.forward(slots[..., :FEATURES]).unbind(-1)
        return base + slope * slots[..., FRESHNESS]

    def forward_critic(self, seen: Tensor) -> Tensor:
        value: Tensor = self.critic(seen.view(len(seen), SLOTS, -1).mean(1))
        return value


class _Policy(MaskableActorCriticPolicy):
    def _build(self, lr_schedule: Schedule) -> None:
        self.add_module("mlp_extractor", _Heads())
        self.add_module("action_net", nn.Identity())
        self.add_module("value_net", nn.Identity())
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), fused=True)


@contextmanager
def _generators_restored() -> Iterator[None]:
    """The library seeds the global generators, which would leave the rest of the process predictable."""
    python, numpy = random.getstate(), np.random.get_state()
    try:
        yield
    finally:
        random.setstate(python)
        np.random.set_state(numpy)


@_generators_restored()
def tuned(graph: ChapterGraph, episodes: Sequence[Episode], steps: int, seed: int, progress: Progress) -> Scorer:
    """Call it under `training.seeded`."""
    rounds = -(-steps // ROUND)
    environments = DummyVecEnv([partial(PathEnv, graph, episodes)] * _ENVIRONMENTS)
    ppo = MaskablePPO(
        _Policy,
        environments,
        learning_rate=_RATE,
        n_steps=_ROLLOUT,
        batch_size=1024,
        n_epochs=4,
        gamma=1.0,
        gae_lambda=1.0,
        seed=seed % 2**31,
        device="cpu",
    )
    ppo.set_logger(Logger(None, []))  # the default one makes a folder
    for done in range(rounds):
        ppo.lr_schedule = partial(_rate, 1 - done / rounds)
        ppo.learn(ROUND, reset_num_timesteps=False)
        progress(f"Tuning the order: round {done + 1} of {rounds}")
    scorer = Scorer()
    scorer.load_state_dict(ppo.policy.get_submodule("mlp_extractor.scorer").state_dict())
    return scorer


def _rate(share_left: float, _: float) -> float:
    return _RATE * share_left
