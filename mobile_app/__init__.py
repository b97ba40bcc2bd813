"""The student's side, whatever draws it."""
