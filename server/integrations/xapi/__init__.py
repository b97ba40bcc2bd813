"""xAPI: answers and finished sittings as statements, for a record store or a file."""
