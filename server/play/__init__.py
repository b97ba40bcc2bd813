"""The student's side in a browser: a thin view over the engine."""
