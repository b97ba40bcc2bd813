"""The student's Kivy app, which works with or without a network."""
