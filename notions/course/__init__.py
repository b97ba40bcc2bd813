"""A course: its chapters, questions, marking, notion graph and releases."""
