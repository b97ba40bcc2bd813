"""Runs an ONNX file in numpy, since onnxruntime has no build for Android or iOS.

Only a short list of operators is known. A file that needs any other is refused when it is opened.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from irt.arrays import Floats, Ints
from irt.onnx_file import Attribute, Model, Node, Tensor

_FLOAT = 1
_TYPES = {_FLOAT: "<f4", 7: "<i8", 10: "<f2"}
_OPERATORS: dict[str, Callable[..., Floats]] = {
    "Add": np.add,
    "Cast": lambda x: x.astype(np.float32),
    "Gather": lambda table, rows: table[rows],
    "MatMul": np.matmul,
    "Max": np.maximum,
    "Min": np.minimum,
    "Mul": np.multiply,
    "Relu": lambda x: np.maximum(x, 0),
    "Reshape": np.reshape,
}
_ATTRIBUTES = {"Cast": [Attribute("to", _FLOAT)]}


class UnusableNetwork(ValueError):
    """The file is damaged, or needs something that this runner lacks."""


class Unsupported(UnusableNetwork):
    """An operator, a type or a layer that only a later version has."""


class Network:
    """A graph with one output."""

    def __init__(self, onnx: bytes) -> None:
        try:
            graph = Model.loads(onnx).graph
            self._constants = {tensor.name: _array(tensor) for tensor in graph.initializers}
            self._inputs = [value.name for value in graph.inputs]
            (self._output,) = (value.name for value in graph.outputs)
            self._nodes: list[Node] = []
            for node in graph.nodes:
                self._add(node)
        except (EOFError, ValueError) as error:
            kind = Unsupported if isinstance(error, Unsupported) else UnusableNetwork
            raise kind(f"the ONNX file cannot be run: {error}") from error

    def _add(self, node: Node) -> None:
        if node.domain or node.operator not in _OPERATORS:
            raise Unsupported(f"it needs the operator {node.operator}")
        if node.attributes != _ATTRIBUTES.get(node.operator, []):
            raise Unsupported(f"it needs another form of the operator {node.operator}")
        if all(name in self._constants for name in node.inputs):
            _run(node, self._constants)
        else:
            self._nodes.append(node)

    def __call__(self, *inputs: Floats | Ints) -> Floats:
        values: dict[str, Any] = self._constants | dict(zip(self._inputs, inputs, strict=True))
        for node in self._nodes:
            _run(node, values)
        output: Floats = values[self._output]
        return output


def _run(node: Node, values: dict[str, Any]) -> None:
    values[node.outputs[0]] = _OPERATORS[node.operator](*(values[name] for name in node.inputs))


def _array(tensor: Tensor) -> Floats:
    if tensor.data_type not in _TYPES:
        raise Unsupported(f"it needs tensors of type {tensor.data_type}")
    return np.frombuffer(tensor.raw_data, _TYPES[tensor.data_type]).reshape(tensor.dims)
