"""LTI 1.3: Cinq as a tool inside a school's LMS."""
