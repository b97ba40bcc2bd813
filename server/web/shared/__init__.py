"""What every page shares: who may open it, and how course text is shown."""
