"""The course, a quiz, and what to study next."""
