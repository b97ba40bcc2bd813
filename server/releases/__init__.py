"""Refitting the models, and publishing them and the content to phones."""
