"""Training the tracer's layers, and exporting them to ONNX."""
