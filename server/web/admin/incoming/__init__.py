"""An admin's pages for the statements that other tools send."""
