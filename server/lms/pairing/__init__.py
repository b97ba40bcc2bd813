"""Signing a phone in for a student who came from the LMS, and so has no password."""
