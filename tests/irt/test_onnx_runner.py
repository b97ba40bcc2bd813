import numpy as np
import onnx
import onnxruntime
import pytest

from irt.fitting.tracer.onnx_export import GraphBuilder
from irt.fitting.tracer.perceptron import Perceptron
from irt.onnx_runner import Network, UnusableNetwork


def exported(last_operator="Relu"):
    graph, network = GraphBuilder(), Perceptron([6, 9, 4], np.random.default_rng(0))
    first_layer = graph.dense(graph.input("inputs", 6), network.weights[0], network.biases[0])
    return graph.file("test", graph.apply(last_operator, graph.upper_layers(first_layer, network)), 4)


def test_the_runner_agrees_with_onnxruntime():
    inputs = np.random.default_rng(1).normal(size=(7, 6)).astype(np.float32)
    (expected,) = onnxruntime.InferenceSession(exported()).run(None, {"inputs": inputs})
    assert expected.any()
    np.testing.assert_allclose(Network(exported())(inputs), expected, atol=1e-5)


def test_files_are_written_at_opset_17_and_ir_8():
    model = onnx.load_from_string(exported())
    assert (model.opset_import[0].version, model.ir_version) == (17, 8)


def test_an_unknown_operator_is_refused_by_name():
    with pytest.raises(UnusableNetwork, match="Softmax"):
        Network(exported("Softmax"))


def test_a_known_operator_in_another_form_is_refused_and_not_misread():
    model = onnx.load_from_string(exported())
    model.graph.node[0].attribute[0].i = onnx.TensorProto.INT64
    with pytest.raises(UnusableNetwork, match="another form of the operator Cast"):
        Network(model.SerializeToString())


@pytest.mark.parametrize("kept", [0, 10, 200, 500])
def test_a_file_cut_short_is_refused(kept):
    with pytest.raises(UnusableNetwork):
        Network(exported()[:kept])
