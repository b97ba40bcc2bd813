"""The pages on which content experts tag, write, import and publish a course."""
