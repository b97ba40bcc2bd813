"""What stands round every request: limits on its size, HTTPS, and what its failure may write to the log."""
