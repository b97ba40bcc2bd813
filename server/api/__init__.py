"""The API that phones call."""
