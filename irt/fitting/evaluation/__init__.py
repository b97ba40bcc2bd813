"""Scoring models on held-out learners."""
