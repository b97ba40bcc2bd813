"""Prerequisites that students' answers point to."""
