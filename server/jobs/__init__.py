"""Work that runs beside the server: refits, and what must be done each night."""
