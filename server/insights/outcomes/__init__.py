"""How a class did on an assignment or a test."""
