"""Early warnings, and the evidence for each."""
