"""The step from one school year to the next."""
