"""Other systems: an LMS, and an xAPI record store."""
