"""Every deep model, by the name that `cinq evaluate` and a refit know it by."""

from collections.abc import Callable
from dataclasses import dataclass

from irt.bank import Bank
from irt.deep import deep_irt, forgetting, neural_cd
from irt.fitting.answers import Answers
from irt.fitting.replay import Predictor
from irt.fitting.tracer.stack import Progress


@dataclass(frozen=True)
class Model:
    train: Callable[[Bank, Answers, int, Progress], bytes]  # the int is the seed
    load: Callable[[bytes, Bank], Predictor]  # for any bank; raises `weights.Unreadable`


MODELS: dict[str, Model] = {
    "deep-irt": Model(deep_irt.train, deep_irt.load),
    "forgetting": Model(forgetting.train, forgetting.load),
    "neural-cd": Model(neural_cd.train, neural_cd.load),
}
