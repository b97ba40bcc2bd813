"""Builds ONNX files that the phone's runner and onnxruntime both run."""

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, checker, helper, numpy_helper

from irt.arrays import Floats
from irt.fitting.tracer.perceptron import Perceptron

OPSET = 17
IR_VERSION = 8


class GraphBuilder:
    """Each method adds to the graph, and returns the name of the value that it made."""

    def __init__(self) -> None:
        self._inputs: list[ValueInfoProto] = []
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def input(self, name: str, width: int, kind: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, kind, ["rows", width]))
        return name

    def apply(self, operator: str, *inputs: str) -> str:
        output = f"v{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output]))
        return output

    def weights(self, values: Floats) -> str:
        """Stored at half precision, which halves the download."""
        cast = self.apply("Cast", self._constant(values.astype(np.float16)))
        self._nodes[-1].attribute.append(helper.make_attribute("to", TensorProto.FLOAT))
        return cast

    def reshape(self, value: str, *shape: int) -> str:
        return self.apply("Reshape", value, self._constant(np.array(shape, dtype=np.int64)))

    def dense(self, value: str, weights: Floats, biases: Floats) -> str:
        return self.apply("Add", self.apply("MatMul", value, self.weights(weights)), self.weights(biases))

    def upper_layers(self, first_layer: str, network: Perceptron) -> str:
        """The rest of `network`, given its first layer before the ReLU."""
        value = first_layer
        for weights, biases in zip(network.weights[1:], network.biases[1:], strict=True):
            value = self.dense(self.apply("Relu", value), weights, biases)
        return value

    def file(self, name: str, output: str, output_width: int) -> bytes:
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["rows", output_width])]
        model = helper.make_model(
            helper.make_graph(self._nodes, name, self._inputs, outputs, self._constants),
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
            producer_name="cinq",
        )
        checker.check_model(model, full_check=True)
        file: bytes = model.SerializeToString()
        return file

    def _constant(self, values: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(values, f"c{len(self._constants)}"))
        return self._constants[-1].name
