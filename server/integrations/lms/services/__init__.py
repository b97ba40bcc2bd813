"""What the worker asks of an LMS: to take grades, and to list the people in a course."""
