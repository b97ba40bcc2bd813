"""What students' answers say about each question. A job works it out and stores it; pages only read."""
