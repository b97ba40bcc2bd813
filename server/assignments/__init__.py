"""Chapters and tests that tutors set."""
