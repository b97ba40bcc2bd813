"""The models of each course, and the server's health."""
