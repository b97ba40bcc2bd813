"""Help for the authors of a course. Server only."""
