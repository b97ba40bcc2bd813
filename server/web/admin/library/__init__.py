"""The pages on which an admin offers courses to other schools, and takes theirs."""
