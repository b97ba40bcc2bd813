"""Signing in, joining a class, and a person's own account."""
