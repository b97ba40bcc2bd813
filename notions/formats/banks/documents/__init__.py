"""A teacher's notes, in Markdown, Word or PDF, as chapters and lessons."""
