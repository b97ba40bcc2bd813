"""The pages of a quiz, a review or a test."""
