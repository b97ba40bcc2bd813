"""The pages on which a class is made and kept."""
