"""What students' answers say about each question."""
