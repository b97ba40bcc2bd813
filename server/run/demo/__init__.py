"""The demo: a sample course, and a school of simulated students."""
