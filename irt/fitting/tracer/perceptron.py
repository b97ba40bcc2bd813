"""A multi-layer perceptron and its optimiser.

scikit-learn's cannot learn from targets that are mostly missing, nor as a correction to another model's logit.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from irt.arrays import Floats, Ints

_WARM_UP = 30  # steps


class Perceptron:
    """Dense layers with ReLU between them. The last layer is linear."""

    def __init__(self, sizes: Sequence[int], rng: np.random.Generator) -> None:
        self.weights: list[Floats] = [
            rng.normal(0, np.sqrt(2 / (fan_in + fan_out)), (fan_in, fan_out)).astype(np.float32)
            for fan_in, fan_out in pairwise(sizes)
        ]
        self.biases: list[Floats] = [np.zeros(size, dtype=np.float32) for size in sizes[1:]]

    @property
    def parameters(self) -> list[Floats]:
        return [*self.weights, *self.biases]

    def activations(self, inputs: Floats, dropout: float = 0.0, rng: np.random.Generator | None = None) -> list[Floats]:
        """The inputs, each hidden layer, then the outputs. `dropout` silences that share of the last hidden layer."""
        layers = [inputs]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            if dropout and rng and weights is self.weights[-1]:
                layers[-1] *= (rng.random(layers[-1].shape, np.float32) > dropout) / np.float32(1 - dropout)
            layers.append(layers[-1] @ weights)
            layers[-1] += biases
            if weights is not self.weights[-1]:
                np.maximum(layers[-1], 0, out=layers[-1])
        return layers

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]

    def gradients(
        self, activations: list[Floats], slope: Floats, aside: Floats | None = None
    ) -> tuple[list[Floats], Floats]:
        """Given a loss's slope at the outputs: its gradient for `parameters`, and its slope at the first layer.

        `aside` is another loss's slope at the last hidden layer.
        """
        of_weights: list[Floats] = []
        of_biases: list[Floats] = []
        ones = np.ones(len(slope), slope.dtype)  # a product sums down columns several times faster than `sum`
        for layer in reversed(range(len(self.weights))):
            of_weights.insert(0, activations[layer].T @ slope)
            of_biases.insert(0, ones @ slope)
            if layer:
                slope = np.dot(slope, self.weights[layer].T)
                if aside is not None:
                    slope, aside = slope + aside, None
                slope *= activations[layer] > 0
        return of_weights + of_biases, slope


class Adam:
    """Adam with decoupled weight decay. It changes the parameters in place."""

    def __init__(self, parameters: list[Floats], decay: float = 0.0) -> None:
        self._parameters = parameters
        self._decay = decay
        self._means = [np.zeros_like(parameter) for parameter in parameters]
        self._squares = [np.zeros_like(parameter) for parameter in parameters]
        self._steps = 0

    def step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        unbiased_rate = rate * (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for parameter, gradient, mean, square in zip(
            self._parameters, gradients, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            parameter *= 1 - rate * self._decay
            parameter -= unbiased_rate * mean / (np.sqrt(square) + 1e-8)


def schedule(steps: int) -> Iterator[float]:
    """The share of the learning rate to use at each step: it rises briefly, then falls to nothing."""
    return (min((step + 1) / _WARM_UP, 1) * (1 - step / steps) for step in range(steps))


def batches(rows: int, size: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Of about `size` rows each, shuffled anew for each pass, without end."""
    while True:
        yield from np.array_split(rng.permutation(rows), -(-rows // size))
