"""Setting chapters and tests."""
