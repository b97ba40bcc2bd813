"""Open textbooks as the OATutor project publishes them."""
