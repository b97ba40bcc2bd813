"""The notion graph drawn, and suggestions of links that it lacks."""
