"""What the server works out from the records, for people to read."""
