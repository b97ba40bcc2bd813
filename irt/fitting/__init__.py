"""Fitting the models from answers. Server only: this side may use scipy, scikit-learn and onnx."""
