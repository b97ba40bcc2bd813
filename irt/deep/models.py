"""Every deep model, by the name that `cinq evaluate` and a refit know it by."""

from collections.abc import Callable
from dataclasses import dataclass

from irt.bank import Bank
from irt.deep import deep_irt, forgetting, neural_cd
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor
from irt.fitting.tracer.stack import Progress


@dataclass(frozen=True)
class DeepModel:
    train: Callable[[Bank, Answers, int, Progress], bytes]  # the int is the seed
    load: Callable[[bytes, Bank], Predictor]  # for any bank; raises `weights.Unreadable`


MODELS: dict[str, DeepModel] = {
    "deep-irt": DeepModel(deep_irt.train, deep_irt.load),
    "forgetting": DeepModel(forgetting.train, forgetting.load),
    "neural-cd": DeepModel(neural_cd.train, neural_cd.load),
}
