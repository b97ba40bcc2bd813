"""The course, a quiz, and what to study next. The modules at this level also run on the phone."""
