"""The early warning: who is likely to fail what is coming, why, and how often such warnings have been right."""
