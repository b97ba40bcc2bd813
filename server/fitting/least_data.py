"""The least that a refit can work with."""

FEWEST_TO_FIT = 200  # answers
FEWEST_TO_JUDGE = 50
FEWEST_JUDGES = 3  # held-out students
FEWEST_TO_RANK = 5000  # answers, for the deep models to be tried without an admin asking
FEWEST_JUDGES_OF_DEEP = 20  # held-out students, for a deep model to be chosen
