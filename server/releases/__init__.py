"""Publishing content and models to phones."""
