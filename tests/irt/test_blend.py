import numpy as np

from benchmarks.blend import Blend
from irt.arrays import sigmoid


def test_a_blend_finds_the_true_weights_and_drops_a_misleading_model():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 1.5, (3, 20_000))
    correct = rng.random(20_000) < sigmoid(0.7 * logits[0] + 0.3 * logits[1] - 0.1 * logits[2])
    blend = Blend.of(sigmoid(logits), correct)
    np.testing.assert_allclose(blend.weights, [0.7, 0.3, 0], atol=0.04)
    assert abs(blend.chances(np.array([[0.9], [0.5], [0.01]]))[0] - 9**0.7 / (1 + 9**0.7)) < 0.02
