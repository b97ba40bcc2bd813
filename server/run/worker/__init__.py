"""The worker, and what it is to do when."""
