"""The LMS platforms that may launch Cinq."""
