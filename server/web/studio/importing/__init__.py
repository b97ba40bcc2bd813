"""Files into a draft, after a preview, and the draft out as a file."""
