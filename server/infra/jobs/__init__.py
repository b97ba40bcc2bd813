"""The queue of work that runs beside the server."""
