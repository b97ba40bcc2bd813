"""The page on which an admin trains a course's learned plans, weighs them and switches them on."""
