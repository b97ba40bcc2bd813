"""A student's records, and what follows from them."""
