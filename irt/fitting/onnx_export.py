"""Builds ONNX files that the phone's runner and onnxruntime both run."""

import numpy as np
from onnx import NodeProto, TensorProto, checker, helper, numpy_helper

from irt.arrays import Floats
from irt.fitting.perceptron import Perceptron

OPSET = 17
IR_VERSION = 8


class Graph:
    """From one (rows, width) input to one output. Each method adds nodes and returns the name of their result."""

    INPUT = "inputs"

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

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

    def perceptron(self, value: str, network: Perceptron) -> str:
        for layer, (weights, biases) in enumerate(zip(network.weights, network.biases, strict=True)):
            value = self.apply("MatMul", self.apply("Relu", value) if layer else value, self.weights(weights))
            value = self.apply("Add", value, self.weights(biases))
        return value

    def file(self, name: str, output: str, input_width: int, output_width: int) -> bytes:
        inputs = [helper.make_tensor_value_info(self.INPUT, TensorProto.FLOAT, ["rows", input_width])]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["rows", output_width])]
        model = helper.make_model(
            helper.make_graph(self._nodes, name, inputs, outputs, self._constants),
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
