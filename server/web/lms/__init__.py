"""The pages of an LMS launch."""
