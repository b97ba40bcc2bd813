"""Courses that a school offers to other Cinq servers, and those that it subscribes to."""
