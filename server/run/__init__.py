"""The processes: the `cinq` command, the server, its worker and the demo."""
