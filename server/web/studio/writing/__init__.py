"""Questions, lessons, images and a course's settings."""
