"""What to study next: a sitting's strategy, suggestions and plans."""
