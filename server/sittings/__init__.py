"""Quizzes, reviews and tests that the server runs, for students in a browser."""
