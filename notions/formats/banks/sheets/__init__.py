"""Questions in a spreadsheet."""
