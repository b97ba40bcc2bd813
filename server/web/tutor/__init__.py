"""A tutor's pages."""
