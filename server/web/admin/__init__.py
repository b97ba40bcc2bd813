"""The pages on which an admin runs the school."""
