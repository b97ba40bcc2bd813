"""Question banks made for other programs: one reader for each format, and the writers."""
