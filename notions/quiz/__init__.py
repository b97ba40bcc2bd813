"""A sitting: which question comes next, and the rules of a test."""
