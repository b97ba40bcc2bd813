"""People, their roles, and how their devices sign in."""
