"""The web app: the student's app in a browser's worker, under Pyodide."""
