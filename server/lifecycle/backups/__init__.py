"""Backups: one file holds a whole school."""
