"""What tutors' reports show of a class and of each student."""
