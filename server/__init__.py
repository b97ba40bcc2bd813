"""The Django server, the `cinq` command and the demo."""
