"""What a fit says about items and classes."""
