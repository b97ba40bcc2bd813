"""Chapters, their notions, and what those make the app offer."""
