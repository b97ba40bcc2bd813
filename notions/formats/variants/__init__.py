"""Makes the variants of a question from its variables and the <<formulas>> in its texts."""
