"""How much the app is used, and how often its recommendations are followed."""
