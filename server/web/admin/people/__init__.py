"""Staff, students and who works on which course."""
