"""Chapters, their notions, and the graph that they make."""
