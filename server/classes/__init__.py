"""Classes, and the courses that each is enrolled in."""
