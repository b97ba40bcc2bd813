"""What a refit learns, as plain data keyed by id, so that it outlives edits to the course."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from irt.bank import Bank, numbered
from irt.items import Items

GRADE_STEP = 0.4  # mean ability gained in a school year, until answers say otherwise
_DECIMALS = 3


@dataclass(frozen=True)
class Layer:
    """The items and notions that a network has weights of its own for, in that order, and its weight in the stack."""

    items: tuple[str, ...]
    notions: tuple[str, ...]
    weight: float = 1.0


@dataclass(frozen=True)
class Parameters:
    items: tuple[str, ...] = ()
    a: tuple[float, ...] = ()
    b: tuple[float, ...] = ()
    c: tuple[float, ...] = ()
    answered: tuple[int, ...] = ()  # by how many students, when fitted
    right: tuple[int, ...] = ()  # of those
    grade_means: dict[int, float] = field(default_factory=dict)
    layers: dict[str, Layer] = field(default_factory=dict)  # "pbbow" and "history", where fitted
    notion_step: float = 0.0  # above 0, notions have offsets where there is no network; only older apps use its size
    # How much harder than its label other schools found an item, by its name with that label. Only the server has it.
    shared: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checks = {
            "its columns differ in length": all(
                len(column) == len(self.items) for column in (self.a, self.b, self.c, self.answered, self.right)
            ),
            "a discrimination is not positive": all(0 < a < math.inf for a in self.a),
            "a difficulty is not finite": all(map(math.isfinite, self.b)),
            "a guessing floor is outside [0, 1)": all(0 <= c < 1 for c in self.c),
            "a grade's mean is not finite": all(map(math.isfinite, self.grade_means.values())),
            "a shared difficulty is not finite": all(map(math.isfinite, self.shared.values())),
            "the notion step is outside [0, 1]": 0 <= self.notion_step <= 1,
            "a layer's weight is not finite": all(math.isfinite(layer.weight) for layer in self.layers.values()),
        }
        if faults := [fault for fault, holds in checks.items() if not holds]:
            raise ValueError(f"bad item parameters: {'; '.join(faults)}")

    def grade_mean(self, grade: int) -> float:
        """A grade that was never fitted lies the usual steps away from the nearest that was."""
        nearest = min(self.grade_means, key=lambda known: (abs(known - grade), known))
        return self.grade_means[nearest] + GRADE_STEP * (grade - nearest)

    def curves(self) -> Items:
        return Items(np.array(self.a), np.array(self.b), np.array(self.c))

    def with_items(self, bank: Bank, curves: Items, answered: Sequence[int], right: Sequence[int] = ()) -> "Parameters":
        a, b, c = (tuple(np.round(column, _DECIMALS).tolist()) for column in (curves.a, curves.b, curves.c))
        return replace(
            self, items=bank.items, a=a, b=b, c=c, answered=tuple(answered), right=tuple(right or [0] * len(bank))
        )

    def covering(self, bank: Bank, guess: Items) -> "Parameters":
        """Parameters for exactly the items of `bank`. Items that nobody had answered take their `guess`."""
        known = {item: row for item, row in numbered(self.items).items() if self.answered[row]}
        rows = np.array([known.get(item, len(self.items) + n) for n, item in enumerate(bank.items)], dtype=int)
        both = Items(np.append(self.a, guess.a), np.append(self.b, guess.b), np.append(self.c, guess.c))
        answered, right = (
            [counts[known[item]] if item in known else 0 for item in bank.items]
            for counts in (self.answered, self.right)
        )
        return self.with_items(bank, both[rows], answered, right)


@dataclass(frozen=True)
class Models:
    """The parameters, and the ONNX file of each layer that they name."""

    parameters: Parameters
    networks: Mapping[str, bytes] = field(default_factory=dict)

    def with_layer(self, name: str, layer: Layer, onnx: bytes | None = None) -> "Models":
        parameters = replace(self.parameters, layers=self.parameters.layers | {name: layer})
        return Models(parameters, {**self.networks, name: onnx} if onnx else self.networks)

    def reweighted(self, name: str, weight: float) -> "Models":
        return self.with_layer(name, replace(self.parameters.layers[name], weight=weight))

    def without(self, name: str) -> "Models":
        layers = {other: layer for other, layer in self.parameters.layers.items() if other != name}
        return Models(replace(self.parameters, layers=layers), {other: self.networks[other] for other in layers})
