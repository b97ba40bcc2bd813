"""The pages on which experts judge the suggestions, and read what experts and students think of them."""
