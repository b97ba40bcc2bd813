"""Other systems: an LMS, xAPI tools and stores, sign-in providers, other schools and language models."""
