"""The learned planner."""
