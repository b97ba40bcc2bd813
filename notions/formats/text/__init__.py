"""Markdown and maths, typeset for phones and for pages."""
