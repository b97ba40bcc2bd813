"""What each screen says and offers, as frozen data."""
