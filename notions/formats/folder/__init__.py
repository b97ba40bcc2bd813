"""The course folder."""
