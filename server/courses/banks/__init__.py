"""Fitting an imported question bank into a draft, which may already hold an earlier copy of it."""
