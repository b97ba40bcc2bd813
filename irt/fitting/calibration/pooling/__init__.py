"""Difficulties from the totals of several schools, none of which gives a student away."""
