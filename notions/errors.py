"""The error that people are meant to read."""


class Refused(Exception):
    """Something cannot be done as asked. The message gives the cause and the way out, and nothing has changed."""


class Stale(Refused):
    """Someone else changed the same thing after this form was drawn."""
