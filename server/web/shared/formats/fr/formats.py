"""Templates also write numbers into drawings and fields, which take only a point."""

DECIMAL_SEPARATOR = "."
