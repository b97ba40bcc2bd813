"""The least that a refit can work with."""

FEWEST_TO_FIT = 200  # answers
FEWEST_TO_JUDGE = 50
FEWEST_JUDGES = 3  # held-out students
