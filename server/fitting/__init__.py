"""Refitting a course's models, and judging them against the live ones."""
