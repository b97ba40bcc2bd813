"""The web app: the same screens and store, under Pyodide in a browser."""
