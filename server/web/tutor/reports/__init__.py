"""The views of a tutor's reports."""
