"""Quizzes, reviews and tests in a browser."""
